"""Johnson's way round negative costs: give each node a height, and let an edge's climb be free."""

from itertools import count

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from antring.arrays import Flags, Floats
from antring.errors import InputError
from antring.paths.graph import Edges

ROUNDING = 1e-15
"""A loop that is negative by no more than this share of its heights counts as costing nothing."""


def without_negative_costs(edges: Edges) -> tuple[Edges, Floats]:
    """The edges with their climbs taken off their costs, and the heights."""
    if edges.data.min(initial=0) >= 0:
        return edges, np.zeros(edges.shape[0])
    listed = edges.tocoo(copy=True)
    heights = _heights(listed)
    listed.data = np.maximum(listed.data - (heights[listed.col] - heights[listed.row]), 0)
    return listed.tocsr(), heights


def _heights(edges: "sparse.coo_array[np.float64]") -> Floats:
    """Heights such that no edge climbs by more than it costs, by Bellman and Ford's rounds.

    SciPy's own takes a round for every node, where a map needs a few hundred at most.
    """
    heights, (tails, heads) = np.zeros(edges.shape[0]), np.array(edges.coords, np.intp)
    for rounds in count(1):
        allowed, present = heights[tails] + edges.data, heights[heads]
        too_steep = allowed < present + ROUNDING * np.minimum(present, heights[tails])
        if not too_steep.any():
            break
        if rounds.bit_count() == 1:
            _refuse_negative_loop(edges, allowed <= present, too_steep)
        np.minimum.at(heights, heads[too_steep], allowed[too_steep])
    return heights


def _refuse_negative_loop(
    edges: "sparse.coo_array[np.float64]", steep: Flags, too_steep: Flags
) -> None:
    """A loop's climbs add up to 0. If none is below its cost and one is above, it is negative."""
    ends = edges.row[steep], edges.col[steep]
    links = sparse.csr_array((np.ones(steep.sum()), ends), shape=edges.shape)
    pieces = csgraph.connected_components(links, connection="strong")[1]
    if (pieces[edges.row[too_steep]] == pieces[edges.col[too_steep]]).any():
        raise InputError(
            "with revisit=True no walk is the shortest, as a loop of the graph has a negative "
            "cost; an undirected edge of negative cost is such a loop"
        )
