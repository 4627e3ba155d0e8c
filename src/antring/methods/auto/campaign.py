"""Spending a budget on one problem: whole, or window by window."""

import math
from collections.abc import Callable, Generator, Iterable, Iterator
from functools import partial
from itertools import chain, islice, repeat, takewhile
from typing import NamedTuple

import numpy as np

from antring.arrays import Cities
from antring.budget import Budget, relay
from antring.methods.auto import effort, windows
from antring.methods.auto.evolution import Evolution
from antring.search.candidates import Ranking, rank_by_assignment, rank_neighbours
from antring.search.costs import Costs, cycle_length, node_count
from antring.search.pool import Pool
from antring.search.subproblem import Subproblem, itself, window

_SHORT_ASCENT_ROUNDS = 30
_CITIES_REPORTED_A_SLICE = 25_000  # passing a tour on takes time in proportion to its size

# Yields after each slice of work: True if a generation has ended.
Slices = Iterator[bool]
# What to do with a problem or window, and by when.
Work = Callable[[Evolution, float], Slices]


class Step(NamedTuple):
    """The end of a slice."""

    generations: int
    cycle: Cities | None
    """A new best cycle."""
    evolution: Evolution | None
    """If it is the whole problem that is under search."""


class Campaign:
    """Holds the best cycle of a tidied and scaled problem, and improves it until `deadline`."""

    def __init__(
        self, costs: Costs, cycle: Cities, budget: Budget, deadline: float, pool: Pool
    ) -> None:
        self._costs, self._cycle = costs, cycle
        self._budget, self._deadline, self._pool = budget, deadline, pool
        self._random = np.random.default_rng(budget.seed)
        self._pace = effort.Pace()
        # The part under search, and the cost of its tour that `_cycle` holds.
        self._current: tuple[Subproblem, Evolution, int] | None = None

    def steps(self, only_polish: bool, generations: int) -> Iterator[Step]:
        """Work up to the deadline, counting on from `generations`. End with the best cycle."""
        reported, stride = self._cycle, 1 + len(self._cycle) // _CITIES_REPORTED_A_SLICE
        for number, ends_generation in enumerate(self._polish() if only_polish else self._solve()):
            if self._left() <= 0:
                break
            generations += ends_generation
            is_due = number % stride == 0 or generations == self._budget.iterations
            is_news = is_due and self._lift() is not reported
            if is_news:
                reported = self._cycle
            yield Step(generations, reported if is_news else None, self._whole_evolution())
        yield Step(generations, self._lift(), None)

    def _lift(self) -> Cities:
        """Bring the best cycle up to date with the part under search."""
        if self._current is not None:
            part, evolution, lifted_cost = self._current
            if evolution.best_cost < lifted_cost:
                self._cycle = part.lift(evolution.best_cycle())
                self._current = part, evolution, evolution.best_cost
        return self._cycle

    def _whole_evolution(self) -> Evolution | None:
        is_whole = self._current is not None and self._current[0].costs is self._costs
        return self._current[1] if self._current and is_whole else None

    def _polish(self) -> Slices:
        size = effort.window_size(effort.USUAL_SECONDS_A_CITY)
        return self._cover(size, _SHORT_ASCENT_ROUNDS, lambda evolution, _: evolution.polish())

    def _solve(self) -> Slices:
        if self._costs.directed and node_count(self._costs) <= effort.MOST_SMALL_NODES:
            yield from self._anneal()
        seconds = self._seconds_a_city()
        size = effort.window_size(seconds)
        rounds = effort.ascent_rounds(seconds, len(self._cycle), self._costs.directed)
        if self._calls_for_kicks(seconds, size):
            yield from self._kicks_and_skeleton()
            return
        hurried = effort.is_hurried(seconds, len(self._costs.matrix), self._costs.directed)
        if hurried or self._needs_windows(size):
            # A fair tour everywhere comes before a good one anywhere.
            yield from self._cover(effort.quick_window_size(size, len(self._cycle)), 0, _one_tour)
        if (ends := windows.long_edge_ends(self._costs, self._cycle, size)) is not None:
            clusters = window(self._costs, self._cycle, ends)
            deadline = self._after(len(ends) / len(self._cycle) / 2, self._deadline)
            yield from self._improve(clusters, rounds, self._one_run, deadline)
        yield from (self._sweeps if self._needs_windows(size) else self._whole)(size, rounds)

    def _anneal(self) -> Slices:
        ranking = yield from relay(rank_by_assignment(self._costs), False)
        evolution = self._take_up(itself(self._costs, self._cycle), ranking)
        yield from evolution.polish()
        yield from evolution.anneal()
        self._lift()

    def _calls_for_kicks(self, seconds_a_city: float, size: int) -> bool:
        """Never on tight clusters, where the order of the clusters is all that counts."""
        return (
            len(self._costs.points) > 0
            and effort.calls_for_kicks(seconds_a_city, self._needs_windows(size))
            and windows.long_edge_ends(self._costs, self._cycle, size) is None
        )

    def _sweeps(self, size: int, rounds: int) -> Slices:
        """Crossover in each window and, under a time limit, kicks in larger ones for the seams."""
        cities = len(self._cycle)
        reserve = effort.seconds_for_kicks(self._left(), cities)
        yield from self._cover(size, rounds, self._one_run, reserve=reserve)
        while not self._budget.unlimited and effort.allows_sweep(self._left() - reserve, cities):
            yield from self._cover(size, rounds, self._one_run, self._random.random(), reserve)
        if not self._budget.unlimited:
            yield from self._kicked_sweep(self._kicks)

    def _kicks_and_skeleton(self) -> Slices:
        """Kicks cannot put clusters in order, so the longest edges get crossover at the end."""
        size, reserve = effort.last_skeleton(self._left(), len(self._cycle))
        yield from self._kicked_sweep(self._kicked_tour, reserve)
        if size:
            skeleton, runs = self._skeleton(size), partial(self._runs, repeat(effort.MOST_TOURS))
            yield from self._improve(skeleton, _SHORT_ASCENT_ROUNDS, runs, self._deadline)

    def _kicked_sweep(self, work: Work, reserve: float = 0) -> Slices:
        rounds = effort.kicked_ascent_rounds(self._left() / len(self._cycle))
        return self._cover(effort.KICKED_WINDOW, rounds, work, self._random.random(), reserve)

    def _whole(self, size: int, rounds: int) -> Slices:
        """The usual populations and then, if there is cause, more after a longer ascent."""
        usual = effort.usual_populations(node_count(self._costs), self._costs.directed)
        yield from self._cover(size, rounds, partial(self._first_runs, usual))
        larger: Iterator[int] = chain((3 * usual[-1], 9 * usual[-1]), repeat(effort.MOST_TOURS))
        if self._budget.unlimited:
            evolution = self._whole_evolution()
            assert evolution is not None
            if cycle_length(self._costs, self._cycle) == math.inf:
                larger = islice(larger, 2)  # before giving up on a legal tour
            elif effort.deserves_second_try(evolution.size, self._costs.directed, evolution.gap):
                larger = iter(usual)
            else:
                return
        rounds = effort.later_ascent_rounds(self._seconds_a_city())
        yield from self._cover(size, rounds, partial(self._runs, larger))

    def _left(self) -> float:
        return self._deadline - self._budget.elapsed()

    def _after(self, share: float, deadline: float) -> float:
        """The moment at which this share of the time up to the deadline is over."""
        now = self._budget.elapsed()
        return now + share * (deadline - now)

    def _until(self, deadline: float, slices: Slices) -> Slices:
        return takewhile(lambda _: self._budget.elapsed() < deadline, slices)

    def _seconds_a_city(self) -> float:
        if self._deadline == math.inf:
            return effort.USUAL_SECONDS_A_CITY
        return effort.on_one_worker(self._left() / len(self._cycle), self._pool.workers)

    def _needs_windows(self, size: int) -> bool:
        return len(self._costs.points) > 2 * size

    def _cover(
        self, size: int, rounds: int, work: Work, offset: float = 0, reserve: float = 0
    ) -> Slices:
        """Do the work on every part, each with its share of the time less `reserve` seconds."""
        deadline = self._deadline - reserve
        if not self._needs_windows(size):
            yield from self._improve(itself(self._costs, self._cycle), rounds, work, deadline)
            return
        sweep = windows.sweep(self._costs, size, offset)
        waiting = sum(map(len, sweep)) + size // 2
        for cities in sweep:
            part = window(self._costs, self._cycle, cities)
            due = self._after(len(cities) / waiting, deadline)
            yield from self._improve(part, rounds, work, due)
            waiting -= len(cities)
        yield from self._improve(self._skeleton(size // 2), rounds, work, deadline)

    def _skeleton(self, size: int) -> Subproblem:
        return window(self._costs, self._cycle, windows.skeleton(self._costs, self._cycle, size))

    def _improve(self, part: Subproblem, rounds: int, work: Work, deadline: float) -> Slices:
        """Rank the part's neighbours, do the work by the deadline, and keep the gain."""
        ranking = yield from relay(rank_neighbours(part.costs, rounds), False)
        yield from work(self._take_up(part, ranking), deadline)
        self._lift()

    def _take_up(self, part: Subproblem, ranking: Ranking) -> Evolution:
        evolution = Evolution(part.costs, ranking, part.cycle, self._pool, self._random, self._left)
        self._current = part, evolution, evolution.best_cost
        return evolution

    def _kicked_tour(self, evolution: Evolution, deadline: float) -> Slices:
        yield from evolution.start_afresh(1)
        yield from self._kicks(evolution, deadline)

    def _kicks(self, evolution: Evolution, deadline: float) -> Slices:
        return self._until(deadline, evolution.kick_locally())

    def _one_run(self, evolution: Evolution, deadline: float) -> Slices:
        tours = yield from self._tours_within(evolution, deadline)
        yield from self._run(evolution, tours or effort.USUAL_TOURS_A_WINDOW)

    def _first_runs(
        self, populations: Iterable[int], evolution: Evolution, deadline: float
    ) -> Slices:
        yield from self._until(self._after(0.5, deadline), evolution.branch())
        yield from self._runs(populations, evolution, deadline)

    def _runs(self, populations: Iterable[int], evolution: Evolution, deadline: float) -> Slices:
        """Populations of growing size, each afresh, so that a good tour comes early."""
        most = effort.most_tours(evolution.size)
        for wanted in populations:
            tours = min(wanted, most)
            affordable = yield from self._tours_within(evolution, deadline)
            if affordable is not None and affordable < min(effort.LEAST_TOURS, most):
                yield from self._kicks(evolution, deadline)
                return
            if affordable is not None and affordable < min(4 * tours, most):
                tours = affordable  # one large population does better than a small one and the rest
            yield from self._run(evolution, tours)

    def _tours_within(
        self, evolution: Evolution, deadline: float
    ) -> Generator[bool, None, int | None]:
        if deadline == math.inf:
            return None
        if self._pace.seconds_a_unit is None:
            began, workers = self._budget.elapsed(), self._pool.workers
            yield from evolution.start_afresh(1)
            self._pace.note_descent(self._budget.elapsed() - began, evolution.size, workers)
        return self._pace.tours_within(deadline - self._budget.elapsed(), evolution.size)

    def _run(self, evolution: Evolution, tours: int) -> Slices:
        began = self._budget.elapsed()
        population = yield from evolution.start_afresh(tours)
        small = evolution.size <= effort.MOST_SMALL_NODES
        yield from evolution.breed(population, patience=2 if small else 4)
        if small:
            yield from evolution.kick()
        self._pace.note_population(self._budget.elapsed() - began, evolution.size, tours)


def _one_tour(evolution: Evolution, _: float) -> Slices:
    yield from evolution.start_afresh(1)
