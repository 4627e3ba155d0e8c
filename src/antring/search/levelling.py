"""Costs with the same best tour, where a few negative ones dwarf the rest.

The search raises all costs until the least is zero. One edge of -1e15 would thus add that much to
every leg, and the other costs would lose their last digits. But an amount added to all the edges
of one city changes no tour's rank either, and an assignment's duals are the least such amounts.
"""

from collections.abc import Generator

import numpy as np

from antring.arrays import NO_CITY, Cities, Floats
from antring.search.assignment import assign
from antring.search.costs import Costs, cycle_length
from antring.search.scaling import scaled

_MOST_RISE = 16  # in tour lengths, beyond which differences of 1e-12 would be lost


def is_swamped(costs: Costs, length: float, integral: bool) -> bool:
    """Whether these scaled costs were raised so far that a tour of this length loses digits."""
    is_exact = integral and costs.scale >= 1
    return not is_exact and -costs.shift * len(costs.fixed) > _MOST_RISE * abs(length)


def levelled(costs: Costs, cycle: Cities) -> Generator[None, None, Costs]:
    """Every legal tour's length changes by the same amount. A hub becomes an ordinary city."""
    matrix = np.pad(costs.matrix, (0, len(cycle) - len(costs.matrix)))
    _settle_fixed_edges(costs, cycle, matrix)
    level, free = costs._replace(matrix=matrix, hub=-1), np.full_like(costs.fixed, NO_CITY)
    arcs = level._replace(directed=True, constrained=True, fixed=free)
    arcs = scaled(arcs, cycle_length(level, cycle))
    # In the user's units, with each end of an edge bearing half of the shift.
    duals = (yield from assign(arcs)).penalties / arcs.scale - arcs.shift / 2
    arriving, leaving = duals[::2], duals[1::2]
    if not costs.directed:
        arriving = leaving = (arriving + leaving) / 2
    for row, rise in zip(matrix, leaving):
        row += rise + arriving
    np.fill_diagonal(matrix, 0)
    return level


def _settle_fixed_edges(costs: Costs, cycle: Cities, matrix: Floats) -> None:
    """Make the fixed edges free, as every tour pays for them, and remove those they rule out."""
    after = np.roll(cycle, -1)
    held = (costs.fixed[cycle, int(costs.directed) :] == after[:, None]).any(axis=1)
    firsts, lasts = np.roll(after[~held], 1), cycle[~held]
    if len(lasts) > 1:  # then no chain may close on itself
        matrix[lasts, firsts] = np.inf
    if costs.directed:
        matrix[cycle[held]] = matrix[:, after[held]] = np.inf
    else:
        inside = cycle[held & np.roll(held, 1)]
        matrix[inside] = matrix[:, inside] = np.inf
        matrix[firsts, lasts] = matrix[lasts, firsts]
        matrix[after[held], cycle[held]] = 0
    matrix[cycle[held], after[held]] = 0
