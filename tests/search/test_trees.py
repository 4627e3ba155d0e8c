"""The 1-trees, alpha-nearness and the assignment, against SciPy."""

import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment
from scipy.sparse.csgraph import minimum_spanning_tree, shortest_path
from search_cases import KINDS, all_costs, prepare

from antring.budget import finish
from antring.search.ascent import Ascent, falling_steps
from antring.search.assignment import assign
from antring.search.candidates import WIDTH, rank_neighbours
from antring.search.graph import build_graph
from antring.search.held_karp import exact_one_tree


def plain_one_tree(weights):
    """The edges of the minimum 1-tree. SciPy sees ranks, since it takes zero for no edge."""
    ranks = np.unique(weights[:-1, :-1], return_inverse=True)[1].reshape(len(weights) - 1, -1) + 1
    spokes = [(node, len(weights) - 1) for node in weights[-1, :-1].argsort()[:2]]
    return np.array([*zip(*minimum_spanning_tree(np.triu(ranks, 1)).nonzero()), *spokes])


@pytest.mark.parametrize("size", [7, 90])
@pytest.mark.parametrize("kind", KINDS)
def test_the_exact_tree_is_minimal_over_all_pairs(kind, size):
    costs, _, _, guide = prepare(kind, size, 1)
    noise = np.random.default_rng(0).normal(0, costs.missing / 50 / size, len(guide.penalties))
    penalties = guide.penalties + noise.astype(np.int64)
    weights = all_costs(costs) + penalties + penalties[:, None]
    edges, plain = finish(exact_one_tree(costs, penalties)), plain_one_tree(weights)
    assert len(edges) == len(penalties)
    assert sum(weights[tuple(edges.T)].tolist()) == sum(weights[tuple(plain.T)].tolist())


@pytest.mark.parametrize("kind", ["plane", "sphere", "matrix"])
def test_the_ascent_raises_the_bound_of_the_tree_that_it_builds(kind):
    costs, *_ = prepare(kind, 60, 2)
    table = all_costs(costs)
    graph = build_graph(costs, np.argwhere(table >= 0).astype(np.uint32))
    ascent = Ascent(costs, graph, np.zeros(60))
    finish(ascent.run(falling_steps(50)))
    weights = table + ascent.penalties + ascent.penalties[:, None]
    plain = weights[tuple(plain_one_tree(weights).T)].sum() - 2 * ascent.penalties.sum()
    assert ascent.bound == pytest.approx(plain, rel=1e-6)
    assert plain > 1.03 * table[tuple(plain_one_tree(table).T)].sum()


def test_alpha_is_the_cost_less_the_dearest_edge_on_the_trees_path():
    costs, *_ = prepare("plane", 40, 3)
    ranking, table = finish(rank_neighbours(costs, 0)), all_costs(costs)[:-1, :-1]
    before = shortest_path(minimum_spanning_tree(table), directed=False, return_predecessors=True)[
        1
    ]
    for a in range(39):
        for b, alpha in zip(ranking.neighbours[a], ranking.alphas[a]):
            node, dearest = b, 0
            while node not in (a, 39):
                node, dearest = before[a, node], max(dearest, table[node, before[a, node]])
            if b != 39:
                assert alpha == pytest.approx(table[a, b] - dearest, abs=2e-4 * table[a, b])
        assert len(set(ranking.neighbours[a]) - {a}) == WIDTH


@pytest.mark.parametrize("seed", range(5))
def test_the_assignment_is_optimal_and_its_duals_prove_it(seed):
    costs, *_ = prepare("directed", 40, seed)
    assignment = finish(assign(costs))
    penalties, edges = assignment.penalties, assignment.edges()
    legs = all_costs(costs)[1::2, ::2].astype(float)
    np.fill_diagonal(legs, np.inf)
    least = legs[linear_sum_assignment(legs)].sum()
    assert sorted(edges.ravel()) == list(range(80))
    assert legs[tuple(edges.T // 2)].sum() == least == -penalties.sum()
    assert (legs + penalties[1::2, None] + penalties[::2]).min() == 0
