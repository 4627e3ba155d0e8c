"""Focused ants (Skinderowicz, 2022), which change a few edges of a source tour and keep the rest.

No ant copies the tour. All of a round's ants start from the same one, and their changes are then
merged into it, so the outcome does not depend on how the ants were shared among the workers.
"""

import math
from collections.abc import Generator, Iterator

import numpy as np

from antring.arrays import Cities
from antring.budget import Budget, relay
from antring.methods.colony.ants import Colony
from antring.methods.colony.detour import explore, merge, new_detours, new_scout, reweigh
from antring.methods.colony.graph import NO_EDGE, Graph, trace
from antring.methods.colony.local_search import DEPTH, Guidance, cycle_of, descend
from antring.methods.colony.plan import Plan
from antring.search.costs import Costs, node_count, to_nodes
from antring.search.greedy import build_tour, new_greedy
from antring.search.guide import Guide
from antring.search.pool import Pool
from antring.search.randomness import new_stream
from antring.search.tour import settle

_ANTS_A_SLICE = 64
_GREEDY_NOISE = 0.5
_TOLERANCE = 0.6


class FocusedAnts(Colony):
    """Its one row of `tours` is the source tour."""

    def __init__(
        self, plan: Plan, costs: Costs, graph: Graph, pool: Pool, budget: Budget,
        initial_pheromone: float, guidance: Guidance, first: Cities, keep_first: bool,
    ) -> None:  # fmt: skip
        super().__init__(plan, costs, graph, pool, budget.seed, initial_pheromone, rows=1)
        self._budget, self._guidance, self._keep_first = budget, guidance, keep_first
        self._detours, self._rounds = new_detours(plan.ants), 0
        is_tiny = len(costs.fixed) < 100  # then a thread takes longer to wake than the ants to walk
        workers = 1 if is_tiny else min(pool.workers, -(-plan.ants // 8))
        self._scouts = [
            new_scout(graph, node_count(costs), plan.new_edges, DEPTH) for _ in range(workers)
        ]
        self._guide: Guide | None = None
        self._adopt(first)

    def build(self) -> Iterator[int]:
        yield from relay(self._guidance.refresh(self.tours.cities[0]), 1)
        if self._guide is not self._guidance.guide:
            yield from relay(self._lay_source(), 1)
        plan, guide, detours = self.plan, self._guidance.guide, self._detours
        reweigh(self.scent)
        source, tolerance = self.tours.lengths[0], self._tolerance() * guide.costs.scale
        orders = (
            self._draw_starts(),
            plan.new_edges,
            plan.local_search,
            tolerance,
            self.draw_root(),
        )
        step = _ANTS_A_SLICE * len(self._scouts) * (1 if plan.local_search else 64)
        for first in range(0, plan.ants, step):
            if first:
                yield 1
            detours.next_ant[0], last = first, min(first + step, plan.ants)
            jobs = [
                (self.graph, self.scent, guide, s, detours, *orders, last) for s in self._scouts
            ]
            self.pool.run(explore, jobs)
        self.efforts = source - detours.gains / guide.costs.scale
        ranking = np.argsort(-detours.gains, kind="stable")
        self.pool.run(merge, [(guide, scout.tour, detours, ranking) for scout in self._scouts])
        self._adopt(cycle_of(self.costs, self._scouts[0].tour))
        self._rounds += 1

    def _lay_source(self) -> Generator[None, None, None]:
        """Give every worker the source tour, in the costs of a new guide."""
        self._guide = guide = self._guidance.guide
        if self.plan.local_search:
            yield from self._descend_from_starts()
        for scout in self._scouts:
            scout.tour.order[:] = to_nodes(self.costs, self.tours.cities[0])
            settle(guide, scout.tour)
        yield

    def _descend_from_starts(self) -> Iterator[None]:
        """Improve the user's tour or some greedy ones, and keep the best as the source."""
        guide, ranking = self._guidance.guide, self._guidance.ranking
        tour, descent = self._scouts[0].tour, self._scouts[0].descent
        size, given = len(tour.order), self._keep_first or self._rounds > 0
        stream, greedy = new_stream(self._budget.seed), new_greedy(size)
        for attempt in range(1 if given else self.plan.greedy_tours):
            if given:
                tour.order[:] = to_nodes(self.costs, self.tours.cities[0])
            else:
                noise = _GREEDY_NOISE if attempt else 0.0
                build_tour(
                    guide, ranking.neighbours, ranking.alphas, noise, stream, greedy, tour.order
                )
            for slices, _ in enumerate(descend(guide, tour, descent, np.zeros_like(tour.links))):
                if slices % (1 + size // 2**15) == 0:  # measuring a long tour takes a slice itself
                    self._adopt_if_better(cycle_of(self.costs, tour))
                yield
            self._adopt_if_better(cycle_of(self.costs, tour))
            yield

    def _adopt_if_better(self, cycle: Cities) -> None:
        if trace(self.graph, self.costs, cycle, np.empty_like(cycle)) <= self.tours.lengths[0]:
            self._adopt(cycle)

    def _draw_starts(self) -> Cities:
        """A city for each ant. Faults gather at long edges, so their ends are drawn more often."""
        cycle, legs = self.tours.cities[0], self.graph.cost.take(self.tours.edges[0])
        # An edge that is no candidate has no cost on record, and counts as a long one.
        legs[self.tours.edges[0] == NO_EDGE] = 4 * legs.mean()
        running = (legs + (0.1 * legs.mean() or 1.0)).cumsum()
        draws = self.random.random(self.plan.ants) * running[-1]
        places = running.searchsorted(draws) - self.random.integers(2, size=self.plan.ants)
        return np.minimum(cycle[places], len(self.graph.edges) - 1)  # the hub has no candidates

    def _tolerance(self) -> float:
        """The loss that a change may bring: a share of the mean edge, which shrinks to nothing."""
        source = float(self.tours.lengths[0])
        if source >= self.graph.penalty:
            return 0.0
        return _TOLERANCE * (1 - self._progress()) * source / len(self.costs.fixed)

    def _adopt(self, cycle: Cities) -> None:
        self.tours.cities[0] = cycle
        self.tours.lengths[0] = trace(self.graph, self.costs, cycle, self.tours.edges[0])

    def _progress(self) -> float:
        """The share of the run that is over."""
        budget = self._budget
        rounds = self.plan.rounds if budget.unlimited else budget.iterations or math.inf
        by_clock = budget.elapsed() / budget.time_limit if budget.time_limit else 0.0
        return min(max((self._rounds + 1) / rounds, by_clock), 1.0)
