"""The default search: exact for a handful of cities, else a campaign on the tidied problem."""

import math
from collections.abc import Generator, Iterator

from antring.arrays import Cities
from antring.budget import Budget, Report, Search, relay
from antring.methods.auto.campaign import Campaign, Step
from antring.methods.auto.evolution import Evolution
from antring.search import exact
from antring.search.backtracking import backtrack
from antring.search.costs import Costs, cycle_length
from antring.search.held_karp import exact_one_tree, tree_bound
from antring.search.levelling import is_swamped, levelled
from antring.search.pool import Pool
from antring.search.scaling import scaled, too_coarse
from antring.search.subproblem import tidy
from antring.search.task import Task


def search(task: Task, budget: Budget, only_polish: bool = False) -> Search:
    if exact.is_tiny(task.costs):
        yield Report(0, exact.optimal_cycle(task.costs), optimal=True)
        return
    began = budget.elapsed()
    cycle = task.quick_cycle() if task.initial is None else task.initial
    yield Report(0, cycle)
    # Tidying, and checking the result, each take about as long as this first tour did.
    closing = 1.5 * (budget.elapsed() - began)
    if budget.remaining() < 2 * closing:
        yield Report(0, out_of_time=True)
    if not (task.problem.complete or only_polish):
        cycle = yield from backtrack(task.costs, cycle, budget)
    whole, integral = tidy(task.costs, cycle), task.problem.integral
    # Where costs are rounded, a second stop at one place can be a short cut, so merging can lose.
    lossless = len(whole.cycle) == task.size or not integral
    if exact.is_tiny(whole.costs):
        found = exact.optimal_cycle(whole.costs)
        yield Report(0, None if found is None else whole.lift(found), optimal=lossless)
        return
    deadline = math.inf if budget.time_limit is None else budget.time_limit - closing
    generation, best, tried, bound = 0, whole.cycle, None, -math.inf
    for step in _steps(whole.costs, whole.cycle, integral, budget, deadline, only_polish):
        generation = step.generations
        best = best if step.cycle is None else step.cycle
        yield Report(generation, None if step.cycle is None else whole.lift(best))
        if not (integral and lossless and step.evolution and step.evolution.near_bound):
            continue
        if step.evolution.guide.costs.matrix is not whole.costs.matrix:
            continue  # levelled costs are rounded, and prove nothing
        is_untried, tried = step.evolution is not tried, step.evolution
        if is_untried:
            bound = max(bound, (yield from relay(_proven_bound(tried), Report(generation))))
        if (is_untried or step.cycle is not None) and cycle_length(whole.costs, best) <= bound:
            yield Report(generation, optimal=True)
    yield Report(generation, out_of_time=budget.elapsed() >= deadline)


def _steps(
    costs: Costs, cycle: Cities, integral: bool, budget: Budget, deadline: float, only_polish: bool
) -> Iterator[Step]:
    """Search, and begin again with finer costs if a tour turns out far shorter than the first."""
    generations, given = 0, costs.matrix

    def needs_levelling(length: float) -> bool:
        return costs.matrix is given and is_swamped(costs, length, integral)

    with Pool(budget.workers) as pool:
        while True:
            costs = scaled(costs, length := cycle_length(costs, cycle))
            if needs_levelling(length):
                costs = yield from relay(levelled(costs, cycle), Step(generations, None, None))
                integral = False
                continue
            for step in Campaign(costs, cycle, budget, deadline, pool).steps(
                only_polish, generations
            ):
                generations = step.generations
                yield step
                if step.cycle is not None and len(costs.matrix):
                    cycle, length = step.cycle, cycle_length(costs, step.cycle)
                    if too_coarse(costs, length, integral) or needs_levelling(length):
                        break
            else:
                return


def _proven_bound(evolution: Evolution) -> Generator[None, None, float]:
    costs, penalties = evolution.guide.costs, evolution.guide.penalties
    edges = yield from exact_one_tree(costs, penalties)
    return tree_bound(costs, penalties, edges, integral=True)
