"""Chained Lin-Kernighan: a random double bridge, a local search, and back again if that lost.

Lin-Kernighan cannot make a double bridge, so on a small problem every descent may end at the same
wrong tour, which leaves crossover nothing to work with. Kicks also gain from the first moment,
where a population needs time to converge.
"""

import math
from typing import NamedTuple

from antring.arrays import signed
from antring.jit import inline, kernel
from antring.search.guide import Guide, is_fixed
from antring.search.lin_kernighan import Descent, improve, next_woken, wake
from antring.search.randomness import Stream, below, uniform
from antring.search.tour import Tour, exchange, following, link_cost, undo

_ONE_SEARCH = signed(1)  # a plain 1 is a type of its own, and would compile `improve` again


class Kicks(NamedTuple):
    tries: int
    reach: int
    """Cuts are up to so many places apart."""
    heat: float = 0.0
    """A kick that loses is kept with the chance exp(-loss / heat), as in simulated annealing."""


@kernel
def kick(
    guide: Guide, tour: Tour, descent: Descent, stream: Stream, kicks: Kicks, behind: int
) -> int:
    """Return the gain.

    The tour is `behind` the best one by so much. Hot kicks stop as soon as it is ahead, so that
    the caller can keep it.
    """
    total = 0
    for _ in range(kicks.tries):
        tour.journal_size[0] = 0
        gain = _double_bridge(guide, tour, descent, stream, kicks.reach)
        # A gain of exactly zero nearly always means the old tour again, with nothing to find.
        while descent.waiting[0] and gain != 0:
            gain += improve(guide, tour, descent, _ONE_SEARCH)
        while descent.waiting[0]:
            next_woken(descent)
        least = kicks.heat * math.log(1 - uniform(stream)) if kicks.heat else 0.0
        if gain >= least or not undo(guide, tour):
            total += gain
        if kicks.heat and total > behind:
            break
    return total


@inline
def _double_bridge(guide: Guide, tour: Tour, descent: Descent, stream: Stream, reach: int) -> int:
    """Turn a b..c d..e f..g h into a f..g d..e b..c h, unless the cuts overlap. Return the gain."""
    size = len(tour.order)
    first = _next_cut(tour, stream, reach, signed(below(stream, size)))
    second = _next_cut(tour, stream, reach, first)
    third = _next_cut(tour, stream, reach, second)
    fourth = _next_cut(tour, stream, reach, third)
    if fourth - first >= size:
        return 0
    a, c = tour.order[first % size], tour.order[second % size]
    e, g = tour.order[third % size], tour.order[fourth % size]
    b, d, f, h = following(tour, a), following(tour, c), following(tour, e), following(tour, g)
    gain = 0
    for ends in ((a, b, g, h), (a, g, f, e), (g, e, d, c), (e, c, b, h)):
        gain += exchange(guide, tour, ends[0], ends[1], ends[2], ends[3])
    for node in (a, b, c, d, e, f, g, h):
        wake(descent, node)
    return gain


@inline
def _next_cut(tour: Tour, stream: Stream, reach: int, place: int) -> int:
    """A later place, at random, whose edge is not fixed. Places count on past the tour's end."""
    size = len(tour.order)
    place += 1 + below(stream, reach)
    for later in range(place, place + size):
        node = tour.order[later % size]
        if not is_fixed(link_cost(tour, node, following(tour, node))):
            return later
    return place + size
