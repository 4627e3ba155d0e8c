"""A graph's edges in the form that kernels take."""

from typing import NamedTuple, TypeAlias

import numpy as np
from scipy import sparse

from antring.arrays import Cities, Floats, unsigned
from antring.jit import inline

Edges: TypeAlias = "sparse.csr_array[np.float64]"


class Graph(NamedTuple):
    starts: Cities
    """Where each node's edges begin among `heads` and `costs`, and where the last node's end."""
    heads: Cities
    costs: Floats
    """None is negative."""


def new_graph(edges: Edges) -> Graph:
    costs = edges.data.copy()  # from another process they may be read-only, which is another type
    return Graph(edges.indptr.astype(np.uint32), edges.indices.astype(np.uint32), costs)


@inline
def edges_from(graph: Graph, node: int) -> range:
    return range(graph.starts[node], graph.starts[unsigned(node + 1)])
