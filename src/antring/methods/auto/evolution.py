"""One problem or window under search: Lin-Kernighan tours, bred by edge assembly crossover."""

import itertools
import math
from collections.abc import Callable, Generator, Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from antring.arrays import Cities
from antring.budget import relay
from antring.methods.auto.breeding import Breeder, workers_worth
from antring.search.branching import Branching, has_few_loops
from antring.search.candidates import Ranking, new_guide
from antring.search.costs import FIXED, Costs, node_count, to_cities, to_nodes
from antring.search.eax.population import CHAMPION, Population, count_tours, new_population, store
from antring.search.greedy import Greedy, build_tour, new_greedy
from antring.search.guide import Guide, usual_gap
from antring.search.kicks import Kicks, kick
from antring.search.lin_kernighan import DEPTH, Descent, improve, new_descent, wake_all
from antring.search.pool import Pool
from antring.search.tour import Tour, new_tour, settle
from antring.search.two_way import TwoWay, is_two_way, new_two_way

# Quiet tours are short, and noisy ones bring the rare edges that an optimum may need.
_LEAST_NOISE, _MOST_NOISE = 0.3, 5.0
# One-way generations settle the details, and two-way ones turn stretches round. The details of
# such a stretch are then wrong, so every tour has another descent before the last ones.
_FIRST_GENERATIONS, _LAST_GENERATIONS = (7, 5), (3, math.inf)
_NARROW = 6  # candidates
_SHALLOWEST, _SHALLOW, _DEEP = 3, 10, 25  # steps of a search
_KICK_SLICES, _LOCAL_KICKS_A_SLICE = 4, 128
_HOT_SLICES, _HOT_KICKS_A_SLICE = 16, 40
_HEAT = 1.5  # in usual legs
_REACHES = (50, 12, 200, 25, 100, 400)
_SEARCHES_A_CALL = 1000
_DESCENT_NODES_A_SLICE = 15_000


class _Bench(NamedTuple):
    """One worker's memory."""

    tour: Tour
    greedy: Greedy
    descent: Descent


# Writes the first order of a population's numbered tour on a bench.
_Start = Callable[[int, _Bench], None]


class Evolution:
    """Improves a cycle. The generators yield after each slice: True if a generation has ended."""

    def __init__(
        self,
        costs: Costs,
        ranking: Ranking,
        cycle: Cities,
        pool: Pool,
        random: np.random.Generator,
        seconds_left: Callable[[], float],
    ) -> None:
        self.size = size = node_count(costs)
        self.guide = new_guide(costs, ranking)
        self._ranking, self._pool, self._random = ranking, pool, random
        self._seconds_left = seconds_left
        self._benches: list[_Bench] = []
        self._breeder = Breeder(size, pool, random, seconds_left)
        self._two_way: TwoWay | None = None
        self._best, self._spare = new_tour(size), new_tour(size)
        self._best.order[:] = to_nodes(costs, cycle)
        self.best_cost = settle(self.guide, self._best)
        free_edges = (self._best.link_costs > FIXED // 2).sum(axis=1)
        self._penalty_paid = int(free_edges @ self.guide.penalties)

    @cached_property
    def _is_two_way(self) -> bool:
        return is_two_way(self.guide.costs, self._ranking)

    def best_cycle(self) -> Cities:
        return to_cities(self.guide.costs, self._best.order)

    @property
    def near_bound(self) -> bool:
        """Whether the best tour is within one of the user's units of the estimated bound."""
        unit = self.guide.costs.scale
        return unit >= 1 and self.best_cost - self._penalty_paid - self._ranking.bound < unit

    @property
    def gap(self) -> float:
        """By what share the best tour exceeds the estimated bound."""
        return (self.best_cost - self._penalty_paid) / max(self._ranking.bound, 1.0) - 1

    def polish(self) -> Iterator[bool]:
        """Run Lin-Kernighan on the best tour."""
        descent = new_descent(self.size)
        settle(self.guide, self._best)
        wake_all(descent)
        while descent.waiting[0]:
            self.best_cost -= improve(self.guide, self._best, descent, _SEARCHES_A_CALL)
            yield False

    def branch(self) -> Iterator[bool]:
        """Where the cheapest assignment is almost a tour, make it one by branch and bound."""
        assignment = self._ranking.assignment
        if assignment is None or not has_few_loops(assignment):
            return
        branching = Branching(self.guide.costs, assignment, self._ranking.neighbours)
        for _ in itertools.chain(branching.search(), [None]):
            if branching.cycle is not None:
                self._keep_if_better(to_nodes(self.guide.costs, branching.cycle))
            yield False

    def _keep_if_better(self, nodes: Cities) -> None:
        self._spare.order[:] = nodes
        if (cost := settle(self.guide, self._spare)) < self.best_cost:
            self._best, self._spare, self.best_cost = self._spare, self._best, cost

    def kick(self) -> Iterator[bool]:
        """Try double bridges across a small tour, each followed by a narrow, shallow search."""
        guide = new_guide(self.guide.costs, self._ranking, _NARROW)
        return self._kick(guide, _SHALLOW, [Kicks(self.size // 2, self.size // 3)] * _KICK_SLICES)

    def anneal(self) -> Iterator[bool]:
        """Try double bridges that may lose: often all that a small directed tour needs."""
        kicks = Kicks(_HOT_KICKS_A_SLICE, self.size // 4, _HEAT * usual_gap(self.guide))
        return self._kick(self.guide, _SHALLOWEST, [kicks] * _HOT_SLICES)

    def kick_locally(self) -> Iterator[bool]:
        """Try short and long double bridges, without end."""
        kicks = [Kicks(_LOCAL_KICKS_A_SLICE, min(reach, self.size // 3)) for reach in _REACHES]
        return self._kick(self.guide, _DEEP, itertools.cycle(kicks))

    def _kick(self, guide: Guide, depth: int, slices: Iterable[Kicks]) -> Iterator[bool]:
        tour, descent = new_tour(self.size, journal=16 * self.size), new_descent(self.size, depth)
        stream = self._random.integers(2**64, size=1, dtype=np.uint64)
        tour.order[:] = self._best.order
        cost = settle(guide, tour)
        for kicks in slices:
            cost -= kick(guide, tour, descent, stream, kicks, cost - self.best_cost)
            if cost < self.best_cost:
                self._best.order[:], self.best_cost = tour.order, cost
            yield False

    def start_afresh(self, tours: int) -> Generator[bool, None, Population]:
        """A population of new tours."""
        streams = self._random.integers(2**64, size=(1 + tours, 1), dtype=np.uint64)
        guide, neighbours, alphas = self.guide, self._ranking.neighbours, self._ranking.alphas

        def build(number: int, bench: _Bench) -> None:
            # Steps of the golden ratio spread any number of tours evenly over the range.
            noise = _LEAST_NOISE * (_MOST_NOISE / _LEAST_NOISE) ** ((number - 1) * 0.618 % 1)
            order = bench.tour.order
            build_tour(guide, neighbours, alphas, noise, streams[number], bench.greedy, order)

        return self._populate(tours, build)

    def _populate(self, tours: int, start: _Start) -> Generator[bool, None, Population]:
        """A population of Lin-Kernighan tours from these starts."""
        population = new_population(1 + tours, self.size)
        step = self._pool.workers * max(1, _DESCENT_NODES_A_SLICE // self.size)
        for first in range(1, 1 + tours, step):
            end = min(first + step, 1 + tours)
            numbers = iter(range(first, end))
            jobs = [(bench, population, numbers, start) for bench in self._benches_for(end - first)]
            self._pool.run(self._descend, jobs)
            count_tours(population, first, end)
            self._keep_if_better(population.orders[first + population.lengths[first:end].argmin()])
            yield False
        return population

    def _descend(
        self, bench: _Bench, population: Population, numbers: Iterator[int], start: _Start
    ) -> None:
        for number in numbers:
            start(number, bench)
            length = settle(self.guide, bench.tour)
            wake_all(bench.descent)
            while bench.descent.waiting[0] and self._seconds_left() > 0:
                length -= improve(self.guide, bench.tour, bench.descent, _SEARCHES_A_CALL)
            store(population, number, bench.tour, length)

    def breed(self, population: Population, patience: int) -> Iterator[bool]:
        """Breed until the population has not improved for `patience` generations."""
        if not self._is_two_way:
            yield from self._breed_nodes(population, patience, math.inf)
            return
        if self._two_way is None:
            self._two_way = yield from relay(new_two_way(self.guide.costs, self._ranking), False)
        two_way = self._two_way

        def breed_both(nodes: Population, most: tuple[int, float]) -> Generator[bool, None, Cities]:
            yield from self._breed_nodes(nodes, patience, most[0])
            cities = two_way.of_cities(nodes)
            slices = self._breeder.breed(two_way.guide, cities, patience, most[1])
            yield from self._follow(cities, slices, two_way.nodes)
            return cities.orders

        def turn(number: int, bench: _Bench) -> None:
            bench.tour.order[:] = two_way.nodes(cycles[number])

        cycles = yield from breed_both(population, _FIRST_GENERATIONS)
        population = yield from self._populate(len(cycles) - 1, turn)
        yield from breed_both(population, _LAST_GENERATIONS)
        yield from self.polish()

    def _breed_nodes(self, population: Population, patience: int, most: float) -> Iterator[bool]:
        settle(self.guide, self._best)
        store(population, CHAMPION, self._best, self.best_cost)
        return self._follow(population, self._breeder.breed(self.guide, population, patience, most))

    def _follow(
        self,
        population: Population,
        slices: Iterator[bool],
        as_nodes: Callable[[Cities], Cities] = lambda nodes: nodes,
    ) -> Iterator[bool]:
        """Pass on the slices of a breeding, and keep each new champion."""
        kept = math.inf
        for ends_generation in slices:
            if ends_generation and population.lengths[CHAMPION] < kept:
                kept = population.lengths[CHAMPION]
                self._keep_if_better(as_nodes(population.orders[CHAMPION]))
            yield ends_generation

    def _benches_for(self, tours: int) -> list[_Bench]:
        size, count = self.size, workers_worth(self._pool, tours, self.size)
        depth = _SHALLOW if self._is_two_way else DEPTH  # on roads, a deep search adds nothing
        while len(self._benches) < count:
            self._benches.append(_Bench(new_tour(size), new_greedy(size), new_descent(size, depth)))
        return self._benches[:count]
