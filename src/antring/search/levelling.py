"""Costs with the same best tour, where a few negative ones dwarf the rest.

The search raises all costs until the least is zero. One edge of -1e15 would thus add that much to
every leg, and the other costs would lose their last digits. But an amount added to all the edges
of one city changes no tour's rank either, and an assignment's duals are the least such amounts.
"""

from collections.abc import Generator

import numpy as np

from antring.arrays import NO_CITY
from antring.search.assignment import assign
from antring.search.costs import Costs
from antring.search.scaling import scaled

_MOST_RISE = 16  # in tour lengths, beyond which differences of 1e-12 would be lost


def needs_levelling(costs: Costs, length: float) -> bool:
    """Whether raising every cost alike would swamp a tour of this length."""
    return bool(-costs.matrix.min(initial=0) * len(costs.matrix) > _MOST_RISE * abs(length))


def levelled(costs: Costs, length: float) -> Generator[None, None, Costs]:
    """Every tour's length changes by the same amount. A hub becomes a city like any other."""
    size = len(costs.fixed)
    matrix = np.zeros((size, size))
    matrix[: len(costs.matrix), : len(costs.matrix)] = costs.matrix
    plain = costs._replace(matrix=matrix, hub=-1)
    free = np.full_like(costs.fixed, NO_CITY)
    arcs = scaled(plain._replace(directed=True, constrained=True, fixed=free), length)
    duals = (yield from assign(arcs)).penalties / arcs.scale - arcs.shift / 2
    arriving, leaving = duals[::2], duals[1::2]
    if not costs.directed:
        arriving = leaving = (arriving + leaving) / 2
    for row, rise in zip(matrix, leaving):
        row += rise + arriving
    np.fill_diagonal(matrix, 0)
    return plain
