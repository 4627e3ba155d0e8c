"""Judging the children of symmetric crossover by directed costs.

An edge's skew is by how much it costs more than the mean of both ways. A tour taken in its cheaper
direction costs the sum of those means, less the size of its total skew.
"""

from typing import NamedTuple

import numpy as np

from antring.arrays import Ints, unsigned
from antring.jit import inline
from antring.search.eax.child import Child, Parent, wrap


class Skew(NamedTuple):
    table: Ints
    """For every pair of cities; no rows if costs are symmetric."""
    leeway: int
    """How much longer than its parent, by the means, a child may be and still be judged."""


NO_SKEW = Skew(np.empty((0, 0), np.int64), 0)


@inline
def accumulate(skews: Ints, parent: Parent, along: Ints) -> None:
    """Fill `along[p]` with the skew of the parent from its first place to place p, or round."""
    size = len(parent.order)
    along[0] = 0
    for place in range(size):
        skew = skews[parent.order[place], parent.order[wrap(place + 1, size)]]
        along[place + 1] = along[place] + skew


@inline
def skew_gain(skews: Ints, parent: Parent, child: Child, along: Ints) -> int:
    """How much more the child, one traced tour, saves by its direction than the parent does."""
    size, total = len(parent.order), 0
    first = previous = unsigned(0)
    for traced, entry in enumerate(child.route[: child.tally[0]["cuts"]]):
        segment = max(entry, ~entry)
        low, high = wrap(child.cuts[segment], size), wrap(child.cuts[segment + 1] - 1, size)
        within = along[high] - along[low] + (along[size] if high < low else 0)
        entered, left = (low, high) if entry >= 0 else (high, low)
        total += within if entry >= 0 else -within
        if traced == 0:
            first = parent.order[entered]
        else:
            total += skews[previous, parent.order[entered]]
        previous = parent.order[left]
    return abs(total + skews[previous, first]) - abs(along[size])
