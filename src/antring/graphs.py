"""Graphs from NetworkX and SciPy: the costs between their stops, and the walk along a route."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from itertools import chain, compress, count
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from antring.arrays import Flags, Floats, Ints
from antring.errors import InputError
from antring.inputs import Labels, as_array, as_floats, as_labels, as_list, is_hashable
from antring.matrices import check_matrix_size
from antring.paths import Paths
from antring.paths.graph import Edges

Weight = Hashable | Callable[[Any, Any, dict[Any, Any]], float | None]
Numbers = dict[Hashable, int] | None
"""The number of each node, or None if the nodes are their own numbers."""


@dataclass(frozen=True, eq=False)
class Network:
    """A whole graph and the stops in it."""

    nodes: Labels
    edges: Edges
    """The cheapest edge from each node to each other. A stored zero is an edge."""
    stops: Ints
    """The node of each city."""

    def edge_costs(self) -> Floats:
        """The cost of the edge from each stop to each other; `inf` where there is none."""
        among = self.edges[self.stops][:, self.stops].tocoo()
        costs = np.full(among.shape, np.inf)
        costs[among.row, among.col] = among.data
        return costs

    def path_costs(self) -> Floats:
        """The length of the shortest path from each stop to each other."""
        return Paths(self.edges).between(self.stops)

    def walk(self, route: Ints) -> list[Any]:
        """Every node on the way through the cities of `route`."""
        # Paths are found again: those between all stops would be too much to keep.
        return [self.nodes[node] for node in Paths(self.edges).walk(self.stops[route].tolist())]


def read_graph(graph: Any, weight: Weight, stops: Iterable[Hashable] | None) -> Network:
    """A NetworkX graph of any kind, or a SciPy sparse array whose stored entries are the edges."""
    numbers: Numbers = None
    is_sparse = bool(sparse.issparse(graph))
    if is_sparse:
        if graph.ndim != 2 or graph.shape[0] != graph.shape[1]:
            raise InputError(f"a sparse graph must be square, not of shape {graph.shape}")
        nodes = as_labels(None, graph.shape[0])
    elif hasattr(graph, "adjacency"):
        nodes = tuple(graph)
        counts_up = set(map(type, nodes)) == {int} and nodes == tuple(range(len(nodes)))
        numbers = None if counts_up else dict(zip(nodes, count()))
    else:
        raise InputError(
            f"expected a NetworkX graph or a SciPy sparse array, not {type(graph).__name__}; "
            "a full matrix goes to Problem.from_matrix"
        )
    chosen = _find_stops(len(nodes), numbers, stops)
    edges = _stored_edges(graph, weight) if is_sparse else _networkx_edges(graph, numbers, weight)
    return Network(nodes, cheapest_edges(nodes, *edges), chosen)


def _find_stops(size: int, numbers: Numbers, stops: Iterable[Hashable] | None) -> Ints:
    """The stops as numbers of nodes. One that is listed twice is visited once."""
    wanted = range(size) if stops is None else as_list(stops, "stops")
    if not wanted:
        raise InputError("there is no node to visit: a problem needs at least one city")
    if stops is None:
        check_matrix_size(size)
        return np.arange(size)
    if numbers is None:
        hashes = map(hash, filter(is_hashable, wanted))  # what equals a number has it as its hash
        numbers = {node: node for node in hashes if 0 <= node < size}
    for stop in wanted:
        if not is_hashable(stop) or stop not in numbers:
            raise InputError(f"the stop {stop!r} is not a node of the graph")
    chosen = list(dict.fromkeys(numbers[stop] for stop in wanted))
    check_matrix_size(len(chosen))
    return np.array(chosen)


def _stored_edges(graph: Any, weight: Weight) -> tuple[Ints, Ints, Floats]:
    if callable(weight):
        raise InputError("a sparse array's entries are its weights: it takes no weight function")
    rows = graph.tocsr(copy=True)
    rows.sum_duplicates()  # which is what SciPy means by them
    if graph.format == "bsr":
        rows.eliminate_zeros()  # they only fill up the blocks
    entries = rows.tocoo(copy=False)
    costs = np.ones(entries.nnz) if weight is None else as_floats(entries.data, "weights")
    return entries.row, entries.col, costs


def _networkx_edges(graph: Any, numbers: Numbers, weight: Weight) -> tuple[Ints, Ints, Floats]:
    """Every edge that has a weight, an undirected one in both directions."""
    if not (callable(weight) or is_hashable(weight)):
        raise InputError(f"weight must be the name of an attribute or a function, not {weight!r}")
    adjacency = dict(graph.adjacency())
    neighbours = list(adjacency.values())
    tails = _numbered(adjacency, numbers).repeat(_lengths(neighbours))
    heads, attributes = _numbered(chain.from_iterable(neighbours), numbers), _values(neighbours)
    if graph.is_multigraph():
        tails, heads = np.repeat([tails, heads], _lengths(attributes), axis=1)
        attributes = _values(attributes)
    if weight is None or (weight == "weight" and not any(attributes)):
        return tails, heads, np.ones(len(tails))
    tails, heads, attributes = _only(tails != heads, tails, heads, attributes)
    weights = _weigh(weight, tuple(graph), tails, heads, attributes)
    if (array := _as_weights(weights)).dtype == object:
        present = np.array([value is not None for value in weights])
        tails, heads, weights = _only(present, tails, heads, weights)
        array = _as_weights(weights)
    costs = as_floats(array, "weights")
    if costs.ndim != 1:
        raise InputError(f"a weight must be one number, not {weights[0]!r}")
    return tails, heads, costs


def _numbered(nodes: Iterable[Hashable], numbers: Numbers) -> Ints:
    return np.fromiter(nodes if numbers is None else map(numbers.__getitem__, nodes), np.int64)


def _lengths(mappings: list[Any]) -> Ints:
    return np.fromiter(map(len, mappings), np.int64)


def _values(mappings: list[Any]) -> list[Any]:
    return list(chain.from_iterable(mapping.values() for mapping in mappings))


def _only(kept: Flags, tails: Ints, heads: Ints, data: list[Any]) -> tuple[Ints, Ints, list[Any]]:
    if kept.all():
        return tails, heads, data
    return tails[kept], heads[kept], list(compress(data, kept.tolist()))


def _as_weights(weights: list[Any]) -> NDArray[Any]:
    return as_array(weights, "weights") if weights else np.empty(0)


def _weigh(
    weight: Weight, nodes: Labels, tails: Ints, heads: Ints, attributes: list[Any]
) -> list[Any]:
    if callable(weight):
        ends = (map(nodes.__getitem__, end.tolist()) for end in (tails, heads))
        return list(map(weight, *ends, attributes))
    try:
        return [data[weight] for data in attributes]
    except KeyError:
        edge = [weight in data for data in attributes].index(False)
    raise InputError(
        f"the edge from {nodes[tails[edge]]!r} to {nodes[heads[edge]]!r} has no {weight!r}; its "
        f"attributes are {list(attributes[edge])}, and weight=None counts each edge as 1"
    )


def cheapest_edges(nodes: Labels, tails: Ints, heads: Ints, costs: Floats) -> Edges:
    """The edges without loops and infinite costs, and of parallel ones the cheapest."""
    if not (real := (tails != heads) & (costs != np.inf)).all():
        tails, heads, costs = tails[real], heads[real], costs[real]
    if not np.isfinite(costs).all():
        edge = costs.argmin()
        tail, head = nodes[tails[edge]], nodes[heads[edge]]
        raise InputError(f"the edge from {tail!r} to {head!r} has the weight {costs[edge]}")
    ends = tails.astype(np.int32), heads.astype(np.int32)  # csgraph's index type
    edges = sparse.csr_array((costs, ends), shape=(len(nodes), len(nodes)))
    if edges.nnz < len(costs):  # SciPy has added up the parallel ones, and sorted what is left.
        pairs = tails.astype(np.int64) * len(nodes) + heads
        order = pairs.argsort()
        firsts = np.flatnonzero(np.diff(pairs[order], prepend=-1))
        edges.data = np.minimum.reduceat(costs[order], firsts)
    return edges
