"""Shortest paths between the stops of a graph: by a search from each, or all by elimination."""

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from antring.arrays import Floats, Ints
from antring.errors import InputError
from antring.matrices import make_symmetric
from antring.paths import elimination, search
from antring.paths.graph import Edges, new_graph

# Work is counted in updates of one cost by the elimination, and not by the clock or the cores:
# the two ways round their sums differently, and a seed must give one route everywhere.
SEARCH_WORK_A_NODE, SEARCH_WORK_AN_EDGE = 250, 10
"""For a search that shares the stops with one other thread."""
LEAST_WORK_TO_ELIMINATE = 10**8
"""Less is not worth compiling for."""
FEWEST_STOPS_TO_ELIMINATE = 30


class Paths:
    """A graph that is ready to be searched."""

    def __init__(self, edges: Edges) -> None:
        self._heights = _heights(edges)
        if self._heights.any():
            climbs = self._heights[edges.indices] - self._heights.repeat(np.diff(edges.indptr))
            edges = edges.copy()
            edges.data = np.maximum(edges.data - climbs, 0)
        self._edges = edges

    def between(self, stops: Ints) -> Floats:
        """The length of the way from each stop to each other; `inf` where there is none."""
        edges, lengths = self._edges, None
        out, back = new_graph(edges), new_graph(edges.T.tocsr())
        symmetric = all(np.array_equal(out[part], back[part]) for part in range(len(out)))
        work = len(stops) * (SEARCH_WORK_A_NODE * edges.shape[0] + SEARCH_WORK_AN_EDGE * edges.nnz)
        if work >= LEAST_WORK_TO_ELIMINATE and len(stops) >= FEWEST_STOPS_TO_ELIMINATE:
            lengths = elimination.lengths_between(out, None if symmetric else back, stops, work)
        if lengths is None:
            lengths = search.lengths_between(out, stops)
        if symmetric:
            make_symmetric(lengths)  # a path's sum is rounded differently from its other end
        if (heights := self._heights[stops]).any():
            for row, height in zip(lengths, heights):
                row += heights - height
        return lengths

    def walk(self, stops: list[int]) -> list[int]:
        """Every node on the way through these stops in turn."""
        return search.walk_through(new_graph(self._edges), stops)


def _heights(edges: Edges) -> Floats:
    """Heights such that no edge climbs by more than it costs, as in Johnson's method."""
    size = edges.shape[0]
    if edges.data.min(initial=0) >= 0:
        return np.zeros(size)
    # The distances from one more node, which has a free edge to every other.
    costs, heads = np.append(edges.data, np.zeros(size)), np.append(edges.indices, range(size))
    starts = np.append(edges.indptr, len(costs))
    wider = sparse.csr_array(
        (costs, heads.astype(np.int32), starts.astype(np.int32)), shape=(size + 1, size + 1)
    )
    try:
        return csgraph.bellman_ford(wider, indices=[size])[0, :size]
    except csgraph.NegativeCycleError:
        raise InputError(
            "with revisit=True no walk is the shortest, as a loop of the graph has a negative "
            "cost; an undirected edge of negative cost is such a loop"
        ) from None
