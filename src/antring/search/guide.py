"""What steers the search: a penalty for each node, and its few most promising neighbours."""

from typing import NamedTuple

import numpy as np

from antring.arrays import Cities, Ints
from antring.jit import inline
from antring.search.costs import FIXED, Costs, cost

# The cost of an unused place in a row of candidates: more than any move can gain.
UNUSED = 2**60


class Guide(NamedTuple):
    """Every tour pays each penalty twice, so penalties change no tour's rank."""

    costs: Costs
    penalties: Ints
    candidates: Cities
    """A row a node, cheapest first. Fixed edges are left out."""
    candidate_costs: Ints
    """Penalised, as every cost that comes through a guide is."""
    spatial: bool
    """Whether a neighbour's neighbours are near too, so that a search can home in on a node."""
    table: Ints
    """The cost of every pair, if the problem is small; else no rows."""


def usual_gap(guide: Guide) -> int:
    """From a node's first candidate to its fifth: a usual leg, less what penalties added."""
    gaps = np.sort(guide.candidate_costs[:, 4] - guide.candidate_costs[:, 0])
    return min(int(gaps[len(gaps) // 2]), guide.costs.missing)


@inline
def penalised(guide: Guide, a: int, b: int) -> int:
    if len(guide.table):
        return guide.table[a, b]
    return cost(guide.costs, a, b) + guide.penalties[a] + guide.penalties[b]


@inline
def is_fixed(edge_cost: int) -> bool:
    return edge_cost < FIXED // 2
