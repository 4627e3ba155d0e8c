"""Problems from graphs, against NetworkX's own shortest paths."""

import itertools
import pickle
import sys
import tracemalloc

import networkx as nx
import numpy as np
import pytest
from plain_routes import SHAPES, shapes, shortest
from scipy import sparse

from antring import InputError, NoTourError, Problem, solve

INF = np.inf


def graph_of(edges, kind=nx.Graph, weight="weight"):
    graph = kind()
    graph.add_weighted_edges_from(edges, weight)
    return graph


def streets(kind, seed):
    """A grid whose streets have costs of 0 to 4, and some of them a twin or one direction."""
    random, graph = np.random.default_rng(seed), kind()
    for a, b in nx.grid_2d_graph(5, 5).edges:
        for tail, head in ((a, b), (b, a), (a, b)):
            if random.random() < 0.9:
                graph.add_edge(tail, head, minutes=random.integers(5) * 0.1)
    return graph


@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph])
@pytest.mark.parametrize("shape", SHAPES)
def test_the_walk_is_the_shortest_through_the_stops(kind, shape):
    graph = streets(kind, SHAPES.index(shape))
    stops = [(0, 0), (4, 4), (2, 1), (0, 3), (3, 0), (2, 2)]
    paths = [[nx.dijkstra_path_length(graph, a, b, "minutes") for b in stops] for a in stops]
    problem = Problem.from_graph(graph, "minutes", stops, revisit=True)
    result = solve(problem, **shapes(stops[4], stops[2])[shape])
    assert problem.symmetric != graph.is_directed()
    assert result.length == pytest.approx(shortest(np.array(paths), **shapes(4, 2)[shape]))
    assert nx.path_weight(graph, result.walk, "minutes") == pytest.approx(result.length)
    assert (result.walk[0], result.walk[-1]) == (result.ids[0], result.ids[-1 + result.closed])
    remaining = iter(result.walk)
    assert all(stop in remaining for stop in result.ids)


def test_without_revisits_only_edges_between_stops_count():
    graph = graph_of([("a", "b", 1), ("b", "c", 0), ("c", "x", 1), ("x", "a", 1), ("a", "a", -5)])
    problem = Problem.from_graph(graph, stops=["c", "b", "a", "c"])
    assert problem.matrix.tolist() == [[0, 0, INF], [0, 0, 1], [INF, 1, 0]]
    assert solve(problem, start="a", closed=False).walk == ["a", "b", "c"]
    assert solve(Problem.from_graph(graph), start="x").walk[::2] == ["x", "b", "x"]


def test_one_stop_is_a_walk_of_one_node():
    result = solve(Problem.from_graph(nx.path_graph(3), stops=[1], revisit=True))
    assert (result.walk, result.length) == ([1], 0)


def test_an_open_walk_needs_no_way_back():
    problem = Problem.from_graph(nx.path_graph(5, nx.DiGraph), stops=[4, 0, 2], revisit=True)
    assert pickle.loads(pickle.dumps(solve(problem, closed=False))).walk == [0, 1, 2, 3, 4]
    with pytest.raises(NoTourError, match="city 4"):
        solve(problem)


def test_weights_by_name_by_function_and_by_count():
    graph = graph_of([(0, 1, "2.5"), (1, 2, 4), (2, 0, None)], weight="km")
    assert Problem.from_graph(graph, "km").matrix[0].tolist() == [0, 2.5, INF]
    assert Problem.from_graph(graph, None).matrix[0].tolist() == [0, 1, 1]
    assert Problem.from_graph(graph, lambda a, b, _: a + 2 * b).matrix[1].tolist() == [1, 0, 5]
    assert Problem.from_graph(nx.cycle_graph(3)).length([0, 1, 2]) == 3


@pytest.mark.parametrize("kind", [nx.Graph, nx.MultiDiGraph])
def test_a_view_is_read_as_its_copy_and_loops_are_not_weighed(kind):
    graph = streets(kind, 0)
    graph.add_edge((1, 1), (1, 1))
    view = graph.subgraph([(1, 1), (0, 1), (1, 0), (0, 0), (1, 2)])
    problem = Problem.from_graph(view, "minutes")
    assert problem.ids == list(view)
    for weight in ("minutes", lambda tail, head, data: data["minutes"]):
        copied = Problem.from_graph(view.copy(), weight, stops=problem.ids)
        assert np.array_equal(copied.matrix, problem.matrix)


@pytest.mark.parametrize("form", [nx.Graph, nx.to_scipy_sparse_array])
def test_a_numbered_node_is_named_by_whatever_equals_it(form):
    graph = form(nx.path_graph(4))
    assert Problem.from_graph(graph, stops=[np.uint8(3), 2.0, 0, 3]).ids == [3, 2, 0]
    for stop in (-1, 4, 0.5, sys.hash_info.modulus + 1, [1], ""):
        with pytest.raises(InputError, match="is not a node"):
            Problem.from_graph(graph, stops=[1, stop])


def test_a_negative_edge_is_taken_where_no_loop_is_negative():
    graph = graph_of([(0, 1, 5), (1, 2, -3), (0, 2, 4), (2, 0, 1)], nx.DiGraph)
    result = solve(Problem.from_graph(graph, stops=[0, 2], revisit=True))
    assert (result.walk, result.length) == ([0, 1, 2, 0], 3)


@pytest.mark.parametrize("form", ["coo", "csr", "csc", "lil"])
@pytest.mark.parametrize("kind", [sparse.coo_array, sparse.coo_matrix])
def test_a_stored_zero_is_an_edge_and_an_absent_entry_is_none(kind, form):
    graph = kind(([0, 2, 1, 2, 9], ([0, 1, 2, 2, 1], [1, 2, 0, 0, 1]))).asformat(form)
    before = graph.nnz
    assert Problem.from_graph(graph).matrix.tolist() == [[0, 0, INF], [INF, 0, 2], [3, INF, 0]]
    assert Problem.from_graph(graph, revisit=True).matrix[:2].tolist() == [[0, 0, 2], [5, 0, 2]]
    assert Problem.from_graph(graph, None).matrix[0].tolist() == [0, 1, INF]
    assert graph.nnz == before


def test_zeros_that_pad_a_format_are_no_edges():
    ring = nx.to_scipy_sparse_array(nx.cycle_graph(4))
    for padded in (ring.tobsr(blocksize=(2, 2)), ring.todia()):
        assert Problem.from_graph(padded).matrix[0].tolist() == [0, 1, INF, 1]


@pytest.mark.parametrize(
    ("graph", "options", "message"),
    [
        (np.ones((3, 3)), {}, "from_matrix"),
        (nx.Graph(), {}, "at least one city"),
        (nx.path_graph(3), {"stops": []}, "at least one city"),
        (nx.path_graph(3), {"stops": [0, "1"]}, "stop '1' is not a node"),
        (nx.path_graph(3), {"stops": 2}, "stops must be a list"),
        (nx.path_graph(3), {"weight": "km"}, "from 0 to 1 has no 'km'"),
        (graph_of([(0, 1, 5)], weight="length"), {}, r"no 'weight'.*\['length'\]"),
        (graph_of([(0, 1, 5), ("a", "b", np.nan)]), {}, "from 'a' to 'b' has the weight nan"),
        (graph_of([(0, 1, "far")]), {}, "far"),
        (graph_of([(0, 1, [1, 2])]), {}, "one number"),
        (graph_of([(0, 1, -1)]), {"revisit": True}, "negative"),
        (sparse.csr_array((2, 2)), {"weight": max}, "no weight function"),
        (sparse.csr_array((2, 3)), {}, "square"),
        (sparse.csr_array([[0, 1j], [1, 0]]), {}, "real numbers"),
        (sparse.coo_array((10**6, 10**6)), {}, "limit of 30,000"),
    ],
)
def test_bad_graphs_are_named(graph, options, message):
    with pytest.raises(InputError, match=message):
        Problem.from_graph(graph, **options)


def test_no_table_of_stops_by_nodes_is_kept(monkeypatch):
    monkeypatch.setattr("antring.paths.search.allowed_cores", lambda: 2)
    size, stops = 5000, range(0, 5000, 25)
    road = sparse.diags_array([1.0, 1.0], offsets=[-1, 1], shape=(size, size))
    result = solve(Problem.from_graph(road, stops=stops, revisit=True), closed=False, start=0)
    tracemalloc.start()
    Problem.from_graph(road, stops=stops, revisit=True)
    walk = result.walk
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert all(abs(a - b) == 1 for a, b in itertools.pairwise(walk))
    assert peak < 4 * size * len(stops)
