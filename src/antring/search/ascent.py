"""The Held-Karp ascent: penalties that press the minimum 1-tree towards a tour.

A city's penalty rises while its degree is above two and falls while it is below. That alone is
slow on clustered maps, where whole clusters must move together. So every cluster of the
single-linkage hierarchy also moves as one, by a step in proportion to the gap around it.
"""

from collections.abc import Callable, Generator
from functools import partial
from typing import NamedTuple

import numpy as np

from antring.arrays import Cities, Floats, unsigned
from antring.jit import inline, kernel
from antring.search.arborescence import Arborescence, Arcs, arcs_of, new_arborescence, span_directed
from antring.search.costs import FIXED, Costs
from antring.search.disjoint_sets import find_leader
from antring.search.graph import build_graph
from antring.search.one_tree import Graph, OneTree, new_one_tree, span

FIRST_STEP = 0.8
_MOMENTUM = 0.7
_EDGES_A_SLICE = 2**20
_NO_STEP = np.zeros(1)


class Hierarchy(NamedTuple):
    """Arrays over clusters have the cities first, and each cluster before its parent."""

    parent: Cities
    gap: Floats
    excess: Floats
    move: Floats
    drift: Floats
    """The smoothed excess."""


class _State(NamedTuple):
    penalties: Floats
    best_penalties: Floats
    best_bound: Floats
    clusters: Hierarchy
    directed: bool


class Ascent:
    """An ascent from these penalties, with step sizes taken from the graph's costs under them."""

    def __init__(self, costs: Costs, graph: Graph, penalties: Floats) -> None:
        size, self._costs, self.penalties = len(costs.fixed), costs, penalties.copy()
        clusters = Hierarchy(np.full(2 * size, 2 * size - 1, np.uint32), *np.zeros((4, 2 * size)))
        self._state = _State(
            self.penalties, penalties.copy(), np.empty(1), clusters, costs.directed
        )
        self._use(graph)
        if costs.directed:
            self._take(_NO_STEP)  # which sets the penalties for leaving
        _find_clusters(costs, graph, self.penalties, clusters)

    @property
    def bound(self) -> float:
        """The best so far on the tours of the graph, in integer costs."""
        return float(self._state.best_bound[0])

    def run(self, steps: Floats) -> Generator[None, None, None]:
        """One round for each step size, in slices. Leaves the best `penalties` and their `tree`."""
        self.penalties[:] = self._state.best_penalties
        rounds = max(1, _EDGES_A_SLICE // len(self.graph.costs))
        for first in range(0, len(steps), rounds):
            self._take(steps[first : first + rounds])
            yield
        self.penalties[:] = self._state.best_penalties
        if self._costs.directed:
            _shun_full_nodes(self.graph, self.penalties)
        unbeatable = self._state._replace(best_bound=np.full(1, np.inf))
        _rounds(self.graph, self.tree, unbeatable, _NO_STEP)

    def add(self, edges: Cities) -> None:
        """Go on with these edges in the graph too, which voids the bound."""
        self._use(build_graph(self._costs, self.graph.ends, edges))

    def _use(self, graph: Graph) -> None:
        self.graph, self.tree = graph, new_one_tree(len(self.penalties), graph.ordinary)
        self._state.best_bound[0] = -np.inf
        self._take: Callable[[Floats], None] = partial(_rounds, graph, self.tree, self._state)
        if self._costs.directed:
            size = len(self._costs.fixed)
            arcs = arcs_of(graph, size, self._costs.missing)
            self._take = partial(_directed_rounds, arcs, new_arborescence(size), self._state)


def falling_steps(rounds: int, first: float = FIRST_STEP, last: float = 0.01) -> Floats:
    return first * (last / first) ** (np.arange(rounds) / max(rounds - 1, 1))


def _find_clusters(costs: Costs, graph: Graph, penalties: Floats, clusters: Hierarchy) -> None:
    size = len(costs.fixed)
    weights = graph.costs + penalties.take(graph.ends[:, 0]) + penalties.take(graph.ends[:, 1])
    usable = np.flatnonzero((graph.costs > FIXED) & (graph.costs < costs.missing))
    rising = usable[weights[usable].argsort()]
    ends, weights = graph.ends.take(rising, axis=0), np.maximum(weights[rising], 0)
    if costs.directed:
        _gaps_by_spread(ends, weights, clusters.gap, np.zeros(size), np.zeros(size))
    else:
        _gaps_by_mean(ends, weights, clusters.gap, np.zeros(size))
    cities = ends >> np.uint32(costs.directed)
    _cluster(cities, weights, clusters, np.arange(2 * size, dtype=np.uint32))


@kernel
def _gaps_by_mean(ends: Cities, weights: Floats, gap: Floats, seen: Floats) -> None:
    """A city's gap is the mean of its three lightest edges of any weight."""
    for edge, weight in enumerate(weights):
        for city in ends[edge]:
            if seen[city] < 3 and weight > 0:
                seen[city] += 1
                gap[city] += (weight - gap[city]) / seen[city]


@kernel
def _gaps_by_spread(
    ends: Cities, weights: Floats, gap: Floats, seen: Floats, lightest: Floats
) -> None:
    """Directed weights have no true zero, so a gap is the spread of five lightest ways in."""
    for edge, weight in enumerate(weights):
        city = ends[edge, ends[edge, 0] & 1] >> 1
        if seen[city] == 0:
            seen[city], lightest[city] = 1, weight
        elif seen[city] < 5 and weight - lightest[city] > gap[city]:
            seen[city], gap[city] = seen[city] + 1, weight - lightest[city]


@kernel
def _cluster(ends: Cities, weights: Floats, clusters: Hierarchy, leaders: Cities) -> None:
    """Kruskal's hierarchy of all cities but the last, from edges of rising weight."""
    size, formed_at = len(leaders) // 2, clusters.move
    newest = size
    for edge, weight in enumerate(weights):
        a, b = find_leader(leaders, ends[edge, 0]), find_leader(leaders, ends[edge, 1])
        if a != b and a != size - 1 and b != size - 1:
            for child in (a, b):
                leaders[child] = clusters.parent[child] = newest
                if child >= size:
                    clusters.gap[child] = weight - formed_at[child]
            formed_at[newest] = weight
            newest += 1


def _shun_full_nodes(graph: Graph, penalties: Floats) -> None:
    """Keep the 1-tree from the ends of fixed arcs, which have no use for another edge."""
    ends = graph.ends.compress(graph.costs == FIXED, axis=0)
    full = ends[ends[:, 0] ^ ends[:, 1] != 1]
    penalties[full] = max(penalties.max(), 0.0)


@kernel
def _rounds(graph: Graph, tree: OneTree, ascent: _State, steps: Floats) -> None:
    for step in steps:
        _end_round(ascent, span(graph, ascent.penalties, tree), tree.excess, step)


@kernel
def _directed_rounds(arcs: Arcs, tree: Arborescence, ascent: _State, steps: Floats) -> None:
    for step in steps:
        _end_round(ascent, span_directed(arcs, ascent.penalties, tree), tree.excess, step)


@inline
def _end_round(ascent: _State, bound: float, excess: Floats, step: float) -> None:
    """Keep the penalties if their tree's bound is the best yet, and then move them."""
    if bound > ascent.best_bound[0]:
        ascent.best_bound[0] = bound
        for node in range(len(ascent.penalties)):
            ascent.best_penalties[node] = ascent.penalties[node]
    if step > 0:
        _move_clusters(ascent, excess, step)


@inline
def _move_clusters(ascent: _State, excess: Floats, step: float) -> None:
    """Move each city's penalty: with directed costs, that for arriving."""
    clusters, count = ascent.clusters, len(ascent.clusters.parent)
    for cluster in range(count):
        clusters.excess[cluster] = excess[cluster] if cluster < len(excess) else 0.0
    for cluster in range(count - 1):
        clusters.excess[clusters.parent[cluster]] += clusters.excess[cluster]
    clusters.move[-1] = 0.0
    for number in range(count - 2, -1, -1):
        cluster = unsigned(number)
        capped = min(max(clusters.excess[cluster], -2.0), 2.0)
        clusters.drift[cluster] += (1 - _MOMENTUM) * (capped - clusters.drift[cluster])
        own = step * clusters.gap[cluster] * clusters.drift[cluster]
        clusters.move[cluster] = clusters.move[clusters.parent[cluster]] + own
    mean = 0.0  # a drift of all together would change no tree, and cost the weights their digits
    for city in range(len(excess)):
        mean += clusters.move[city] / len(excess)
    for city in range(len(excess)):
        node = unsigned(2 * city if ascent.directed else city)
        ascent.penalties[node] += clusters.move[city] - mean
