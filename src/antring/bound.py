"""`lower_bound`: a length that no route can beat."""

import os
from collections.abc import Hashable, Iterable
from contextlib import suppress

import numpy as np

from antring.budget import finish
from antring.errors import NO_ROUTE_EXISTS, NoTourError
from antring.inputs import as_list
from antring.problem import Problem
from antring.search import exact
from antring.search.ascent import FIRST_STEP, Ascent, falling_steps
from antring.search.candidates import first_graph
from antring.search.costs import Costs, cycle_length
from antring.search.held_karp import exact_one_tree, round_down, tree_bound
from antring.search.scaling import scaled, too_coarse
from antring.search.subproblem import tidy
from antring.solver import as_problem, as_task, solve

# The first and last step of each stage. After each, the graph gains the edges that it lacked.
_STAGES = ((FIRST_STEP, 0.1), (0.3, 0.02), (0.05, 0.002))
_MOST_THOROUGH = 100_000


def lower_bound(
    problem: Problem | str | os.PathLike[str],
    *,
    start: Hashable | None = None,
    end: Hashable | None = None,
    closed: bool = True,
    required: Iterable[tuple[Hashable, Hashable]] = (),
) -> float:
    """The Held-Karp bound for routes of this shape; for a handful of cities, the optimum."""
    problem, required = as_problem(problem), as_list(required, "required")
    task = as_task(problem, start, end, closed, required)
    # Merging cities at one place could raise the optimum, where costs are rounded.
    whole = tidy(task.costs, task.quick_cycle(), merge=not problem.integral)
    if exact.is_tiny(whole.costs):
        cycle = exact.optimal_cycle(whole.costs)
        if cycle is None or cycle_length(whole.costs, cycle) == np.inf:
            raise NoTourError(NO_ROUTE_EXISTS)
        route = task.route(whole.lift(cycle))
        return round_down(problem.legs(route, task.closed).tolist(), problem.integral)
    costs = scaled(whole.costs, cycle_length(whole.costs, whole.cycle))
    bound = _held_karp(costs, problem.integral)
    if len(costs.matrix) and too_coarse(costs, bound, problem.integral):
        # The first tour may hold a huge placeholder, beside which every real cost rounds to zero.
        with suppress(NoTourError):
            length = solve(
                problem,
                seed=0,
                start=start,
                end=end,
                closed=closed,
                required=required,
            ).length
            bound = max(bound, _held_karp(scaled(costs, length), problem.integral))
    return bound


def _held_karp(costs: Costs, integral: bool) -> float:
    size = len(costs.fixed)
    graph, penalties, _ = finish(first_graph(costs, thorough=size <= _MOST_THOROUGH))
    ascent, best = Ascent(costs, graph, penalties), -np.inf
    rounds = 150 if size <= _MOST_THOROUGH else 50
    for steps in (np.empty(0), *(falling_steps(rounds, *stage) for stage in _STAGES)):
        finish(ascent.run(steps))
        whole_penalties = ascent.penalties.astype(np.int64)
        edges = finish(exact_one_tree(costs, whole_penalties))
        best = max(best, tree_bound(costs, whole_penalties, edges, integral))
        ascent.add(edges)
    return best
