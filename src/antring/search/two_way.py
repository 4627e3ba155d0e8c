"""Crossover on directed costs that are much the same both ways, as road times are.

Between nodes, a move cannot turn a stretch of the tour round, and two tours that run opposite ways
share no edge. So such tours are bred as tours of cities with no direction (see `eax/skew.py`).
"""

from collections.abc import Generator
from typing import NamedTuple

import numpy as np

from antring.arrays import Cities, Ints
from antring.jit import kernel
from antring.search.candidates import Ranking, sort_candidates
from antring.search.costs import Costs, arc_cost, to_cities, to_nodes
from antring.search.eax.population import Population, count_tours, new_population, store
from antring.search.eax.skew import Skew
from antring.search.guide import Guide, usual_gap
from antring.search.task import with_fixed_edges
from antring.search.tour import new_tour, settle

MOST_CITIES = 6000  # its two tables take twice the memory of the matrix
_WIDTH, _NEAREST = 8, 6  # of the best neighbours each way: those that are used, and compared
_LEAST_SHARED, _MOST_ONE_WAY = 0.5, 0.005
_PAIRS_A_SLICE = 2**20


class TwoWay(NamedTuple):
    guide: Guide
    """Between cities. Its table holds the mean of the costs there and back."""
    skew: Skew

    def of_cities(self, population: Population) -> Population:
        """From a population of nodes. A tour's length is that of its cheaper direction."""
        room, tour = len(population.lengths), new_tour(len(self.guide.table))
        cities = new_population(room, len(tour.order), self.skew)
        for number, nodes in enumerate(population.orders):
            tour.order[:] = to_cities(self.guide.costs, nodes)
            length = settle(self.guide, tour) - abs(_total(self.skew.table, tour.order))
            store(cities, number, tour, length)
        count_tours(cities, 1, room)
        return cities

    def nodes(self, cycle: Cities) -> Cities:
        """The nodes of a cycle of cities, in its cheaper direction."""
        cheaper = cycle[::-1].copy() if _total(self.skew.table, cycle) > 0 else cycle
        return to_nodes(self.guide.costs, with_fixed_edges(self.guide.costs, cheaper))


def is_two_way(costs: Costs, ranking: Ranking) -> bool:
    """Whether the best cities to go to are mostly the best to come from, and all lead back."""
    if not costs.directed or len(costs.fixed) > MOST_CITIES:
        return False
    cities = ranking.neighbours[:, :_NEAREST] >> np.uint32(1)
    sources, targets = cities[::2], cities[1::2]
    shared = (sources[:, :, None] == targets[:, None, :]).any(axis=2).mean()
    # The mean of an arc and a missing one says nothing, so children with such arcs go unjudged.
    own = np.arange(len(costs.matrix))[:, None]
    back = costs.matrix[np.minimum(targets[: len(own)], len(own) - 1), own]
    one_way = (back - costs.shift >= costs.missing / costs.scale).mean()
    return bool(shared > _LEAST_SHARED and one_way < _MOST_ONE_WAY)


def new_two_way(costs: Costs, ranking: Ranking) -> Generator[None, None, TwoWay]:
    """Yields between slices."""
    size = len(costs.fixed)
    penalties = ranking.penalties.reshape(size, 2).mean(axis=1).astype(np.int64)
    means, skews = np.zeros((2, size, size), np.int64)
    rows = max(1, _PAIRS_A_SLICE // size)
    for low in range(0, size, rows):
        _fill_tables(costs, penalties, means, skews, low, min(low + rows, size))
        yield
    own = np.arange(size, dtype=np.uint32)[:, None]
    near = np.sort(ranking.neighbours[:, :_WIDTH].reshape(size, -1) >> np.uint32(1), axis=1)
    near[:, 1:] = np.where(near[:, 1:] == near[:, :-1], own, near[:, 1:])
    candidates, found = sort_candidates(near, means[own, near])
    guide = Guide(costs, penalties, candidates, found, False, means)
    return TwoWay(guide, Skew(skews, 1 + usual_gap(guide)))


@kernel
def _total(skews: Ints, cycle: Cities) -> int:
    total, previous = 0, cycle[-1]
    for city in cycle:
        total, previous = total + skews[previous, city], city
    return total


@kernel
def _fill_tables(
    costs: Costs, penalties: Ints, means: Ints, skews: Ints, low: int, high: int
) -> None:
    for a in range(low, high):
        for b in range(a):
            there, back = arc_cost(costs, a, b), arc_cost(costs, b, a)
            skew = (there - back) >> 1
            means[a, b] = means[b, a] = there - skew + penalties[a] + penalties[b]
            skews[a, b], skews[b, a] = skew, -skew
