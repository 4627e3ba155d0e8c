"""Candidate neighbours, ranked by alpha-nearness under the Held-Karp penalties (Helsgaun, 2000)."""

from collections.abc import Generator
from typing import NamedTuple

import numpy as np

from antring import metrics
from antring.arrays import Cities, Floats, Ints, unsigned
from antring.jit import inline, kernel
from antring.search.ascent import Ascent, falling_steps
from antring.search.assignment import Assignment, assign
from antring.search.costs import FIXED, Costs, cost, edge_costs, node_count
from antring.search.graph import build_graph, complete_graph, delaunay_edges, hub_edges, row_edges
from antring.search.guide import UNUSED, Guide
from antring.search.neighbours import fill_nearest
from antring.search.one_tree import Graph, OneTree, alpha, new_one_tree
from antring.search.randomness import scramble

WIDTH = 12
_NEAREST, _NEAREST_IN_SPACE = 9, 14
_MOST_TABULATED = 400
_MOST_COMPLETE = 48  # cities, up to which choosing edges takes longer than using them all
_LEAST_WIDENED = 20  # rounds of ascent
MOST_DENSE = 200  # up to here, looking at every pair is quicker than triangulating


class Ranking(NamedTuple):
    """Each node's best neighbours, best first. A row is filled up with the node itself."""

    neighbours: Cities
    alphas: Floats
    penalties: Floats
    bound: float
    """An estimate of the Held-Karp bound in integer costs. Only a sparse graph stands behind it."""
    assignment: Assignment | None = None


def rank_neighbours(costs: Costs, rounds: int = 60) -> Generator[None, None, Ranking]:
    """Rank neighbours after this many rounds of ascent. Yields between slices."""
    if len(costs.fixed) < 3:  # which have one tour, and no tree
        return _new_ranking(np.zeros(node_count(costs)))
    steps, dense = falling_steps(rounds), _is_dense(costs)
    graph, penalties, assignment = yield from first_graph(costs, thorough=rounds > 0)
    ascent = Ascent(costs, graph, penalties)
    if dense and rounds >= _LEAST_WIDENED and len(costs.fixed) > _MOST_COMPLETE:
        # The penalties soon make other edges matter, so look at all pairs again on the way.
        yield from ascent.run(steps[: rounds // 2])
        midway = yield from _rank_all(costs, ascent.penalties, ascent.tree)
        ascent.add(row_edges(midway.neighbours))
        steps = steps[rounds // 2 :]
    yield from ascent.run(steps)
    if dense and rounds:
        ranking = yield from _rank_all(costs, ascent.penalties, ascent.tree)
    else:
        ranking = _new_ranking(ascent.penalties)
        _rank_edges(ascent.graph, ascent.tree, ranking, costs.missing)
    if costs.hub >= 0 and not costs.directed:
        _weigh_hub(ranking.penalties, ascent.tree)
    return ranking._replace(bound=ascent.bound, assignment=assignment)


def rank_by_assignment(costs: Costs) -> Generator[None, None, Ranking]:
    """A quicker ranking of directed costs, by what an edge weighs under an assignment's duals."""
    duals = (yield from assign(costs)).penalties
    penalties = np.maximum(np.minimum(duals, costs.missing), -costs.missing)  # or sums overflow
    return (yield from _rank_all(costs, penalties))


def _weigh_hub(penalties: Floats, tree: OneTree) -> None:
    """Make the hub's lightest edge a long one. Being free, it would draw every search to it."""
    usual = max(float(np.median(tree.height[: len(penalties) - 1])), 0.0)
    penalties[-1] = 3 * usual - penalties[:-1].min()


def new_guide(costs: Costs, ranking: Ranking, width: int = WIDTH) -> Guide:
    """A guide whose candidates are the first `width` of the ranking."""
    penalties = ranking.penalties.astype(np.int64)
    candidates = ranking.neighbours[:, :width]
    ends = row_edges(candidates)
    found = edge_costs(costs, ends) + penalties[ends[:, 0]] + penalties[ends[:, 1]]
    candidates, found = sort_candidates(candidates, found.reshape(candidates.shape))
    table = np.empty((len(penalties) if len(penalties) <= _MOST_TABULATED else 0,) * 2, np.int64)
    guide = Guide(costs, penalties, candidates, found, _is_spatial(costs, ranking), table)
    _fill_table(guide)
    return guide


def sort_candidates(candidates: Cities, found: Ints) -> tuple[Cities, Ints]:
    """Rows of candidates and of their costs, cheapest first, and the node's own places last."""
    rows = np.arange(len(candidates))[:, None]
    found = np.where(candidates == rows, UNUSED, found)
    rising = found.argsort(axis=1, kind="stable") + rows * candidates.shape[1]
    return candidates.take(rising), found.take(rising)


def _is_spatial(costs: Costs, ranking: Ranking) -> bool:
    """Whether three steps among neighbours mostly end much nearer than a node taken at random."""
    if costs.metric != metrics.MATRIX or len(costs.fixed) <= _MOST_COMPLETE:
        return True
    nodes, hops = np.arange(len(ranking.neighbours), dtype=np.uint32), ranking.neighbours
    # Each step by another rank, since nearest neighbours often choose each other.
    reached = hops[hops[hops[:, 2], 3], 4]
    near = edge_costs(costs, np.column_stack([nodes, reached]))
    far = edge_costs(
        costs, np.column_stack([nodes, reached.take(nodes - np.int64(len(nodes) // 4 * 2))])
    )
    return bool((near < far).mean() > 0.7)


def first_graph(
    costs: Costs, thorough: bool
) -> Generator[None, None, tuple[Graph, Floats, Assignment | None]]:
    """The graph and the penalties that an ascent begins with, and any assignment behind them."""
    if costs.directed and thorough:
        assignment = yield from assign(costs)
        graph = yield from _dense_graph(costs, assignment.penalties, thorough, assignment.edges())
        return graph, assignment.penalties, assignment
    penalties = np.zeros(node_count(costs))
    if _is_dense(costs):
        return (yield from _dense_graph(costs, penalties, thorough)), penalties, None
    return (yield from _sparse_graph(costs, triangulate=thorough)), penalties, None


def _is_dense(costs: Costs) -> bool:
    return costs.metric == metrics.MATRIX or node_count(costs) <= MOST_DENSE


def _sparse_graph(costs: Costs, triangulate: bool) -> Generator[None, None, Graph]:
    in_space = (
        costs.metric not in (metrics.GREAT_CIRCLE, metrics.GEO) and np.ptp(costs.points[:, 2]) > 0
    )
    count = _NEAREST_IN_SPACE if in_space else _NEAREST
    nearest = np.empty((node_count(costs) - (costs.hub >= 0), count), np.uint32)
    yield from fill_nearest(costs, nearest)
    edges = [row_edges(nearest), hub_edges(costs)]
    if triangulate:
        edges.append(delaunay_edges(costs))
        yield
    return build_graph(costs, *edges)


def _dense_graph(
    costs: Costs, penalties: Floats, thorough: bool, *known: Cities
) -> Generator[None, None, Graph]:
    """The lightest edges of each node, and if `thorough`, those that join the groups they form."""
    if len(costs.fixed) <= _MOST_COMPLETE:
        return complete_graph(costs)
    lightest = yield from _rank_all(costs, penalties)
    graph = build_graph(costs, *known, row_edges(lightest.neighbours))
    if not thorough:
        return graph
    ascent = Ascent(costs, graph, penalties)
    yield from ascent.run(np.empty(0))
    joining = yield from _rank_all(costs, ascent.penalties, ascent.tree)
    return build_graph(costs, graph.ends, row_edges(joining.neighbours))


def _new_ranking(penalties: Floats) -> Ranking:
    size = len(penalties)
    neighbours = np.arange(size, dtype=np.uint32).repeat(WIDTH).reshape(size, WIDTH)
    return Ranking(neighbours, np.full((size, WIDTH), np.inf), penalties, 0.0)


def _rank_all(
    costs: Costs, penalties: Floats, tree: OneTree | None = None
) -> Generator[None, None, Ranking]:
    """Rank every pair of nodes by its alpha in the tree or, with no tree, by its weight."""
    size, ranking = len(penalties), _new_ranking(penalties)
    tree = tree or new_one_tree(size, 0)  # where all nodes meet at once, alpha is the weight
    rows = max(1, 2**21 // size)
    for low in range(0, size, rows):
        _rank_pairs(costs, tree, ranking, low, min(low + rows, size))
        yield
    return ranking


@kernel
def _fill_table(guide: Guide) -> None:
    for a in range(len(guide.table)):
        for b in range(a + 1):
            edge_cost = cost(guide.costs, unsigned(a), unsigned(b))
            guide.table[a, b] = guide.table[b, a] = (
                edge_cost + guide.penalties[a] + guide.penalties[b]
            )


@inline
def _offer(ranking: Ranking, node: int, other: int, nearness: float) -> None:
    slot = WIDTH - 1
    if nearness >= ranking.alphas[node, slot]:
        return
    while slot > 0 and ranking.alphas[node, unsigned(slot - 1)] > nearness:
        ranking.alphas[node, unsigned(slot)] = ranking.alphas[node, unsigned(slot - 1)]
        ranking.neighbours[node, unsigned(slot)] = ranking.neighbours[node, unsigned(slot - 1)]
        slot -= 1
    ranking.alphas[node, unsigned(slot)], ranking.neighbours[node, unsigned(slot)] = nearness, other


@inline
def _consider(tree: OneTree, ranking: Ranking, a: int, b: int, edge_cost: float) -> None:
    weight = edge_cost + ranking.penalties[a] + ranking.penalties[b]
    # Ties go to the lighter edge, then at random, lest all nodes choose the same few.
    nearness = alpha(tree, a, b, weight) + 1e-4 * min(max(weight, 0.0), edge_cost)
    nearness += (scramble(np.uint64(a) << np.uint64(32) | b) >> np.uint64(54)) / 512
    _offer(ranking, a, b, nearness)
    _offer(ranking, b, a, nearness)


@kernel
def _rank_edges(graph: Graph, tree: OneTree, ranking: Ranking, missing: int) -> None:
    for edge, edge_cost in enumerate(graph.costs):
        if FIXED < edge_cost < missing:
            _consider(tree, ranking, graph.ends[edge, 0], graph.ends[edge, 1], edge_cost)


@kernel
def _rank_pairs(costs: Costs, tree: OneTree, ranking: Ranking, low: int, high: int) -> None:
    for a in range(low, high):
        for partner in range(a - 1, -1, -2 if costs.directed else -1):
            b = unsigned(partner)
            edge_cost = cost(costs, unsigned(a), b)
            if FIXED < edge_cost < costs.missing:
                _consider(tree, ranking, unsigned(a), b, float(edge_cost))
