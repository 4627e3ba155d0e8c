"""The directed tree, against brute force and against the 1-tree of the nodes."""

import itertools

import numpy as np
import pytest
from search_cases import all_costs, prepare, road_times

from antring import Problem, lower_bound, solve
from antring.budget import finish
from antring.search.ascent import Ascent, falling_steps
from antring.search.graph import complete_graph
from antring.search.held_karp import exact_one_tree


def first_round(kind, size, seed):
    """The costs, and an ascent that has built one tree under random penalties."""
    costs, *_ = prepare(kind, size, seed)
    penalties = np.random.default_rng(seed).integers(0, costs.missing // size // 8, 2 * size)
    return costs, Ascent(costs, complete_graph(costs), penalties.astype(float))


def leads_to_last(successors):
    cities = np.arange(len(successors))
    for _ in successors:
        cities = np.append(successors, len(successors))[cities]
    return (cities == len(successors)).all()


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("kind", ["directed", "roads"])
def test_the_tree_is_the_lightest_of_all(kind, seed):
    costs, ascent = first_round(kind, 6, seed)
    arriving = np.append(ascent.penalties[:-2:2], 0)
    weights = all_costs(costs)[1::2, ::2] + arriving
    lightest = min(
        weights[range(5), successors].sum()
        for successors in itertools.product(range(6), repeat=5)
        if successors.count(5) == 1 and leads_to_last(successors)
    )
    plain = lightest + weights[5, :5].min() - arriving.sum()
    assert ascent.bound == pytest.approx(plain, rel=1e-12)


@pytest.mark.parametrize("kind", ["directed", "roads"])
def test_its_penalties_give_the_one_tree_the_same_bound(kind):
    costs, ascent = first_round(kind, 70, 1)
    penalties = ascent.penalties.astype(np.int64)
    edges = finish(exact_one_tree(costs, penalties))
    weights = np.maximum(all_costs(costs), 0) + penalties + penalties[:, None]
    bound = weights[tuple(edges.T)].sum() - 2 * penalties.sum()
    assert ascent.bound == pytest.approx(bound, rel=1e-9)


def test_the_ascent_raises_the_bound():
    _, ascent = first_round("roads", 70, 1)
    first = ascent.bound
    finish(ascent.run(falling_steps(50)))
    assert ascent.bound > first + 0.05 * abs(first)


@pytest.mark.parametrize("shape", [{}, {"closed": False}, {"start": 3, "end": 7}])
def test_the_bound_on_road_times_is_close(shape):
    problem = Problem.from_matrix(road_times(np.random.default_rng(4), 120))
    length = solve(problem, seed=0, **shape).length
    assert 0.97 * length < lower_bound(problem, **shape) <= length


@pytest.mark.parametrize(
    "shape",
    [
        {"closed": False, "start": 3},
        {"closed": False, "end": 5},
        {"required": [(city, city + 1) for city in range(0, 24, 2)]},
    ],
)
def test_fixed_arcs_do_not_weaken_the_bound(shape):
    problem = Problem.from_matrix(np.random.default_rng(0).integers(0, 1000, (48, 48)))
    length = solve(problem, seed=0, **shape).length
    assert 0.95 * length < lower_bound(problem, **shape) <= length
