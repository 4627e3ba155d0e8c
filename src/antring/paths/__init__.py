"""Shortest paths between the stops of a graph: by a search from each, or all by elimination."""

import numpy as np

from antring.arrays import Floats, Ints
from antring.matrices import make_symmetric
from antring.paths import elimination, search
from antring.paths.graph import Edges, new_graph
from antring.paths.heights import without_negative_costs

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
        self._edges, self._heights = without_negative_costs(edges)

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
