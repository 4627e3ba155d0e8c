"""Shortest paths by search and by elimination, against SciPy's Dijkstra and Johnson."""

import itertools

import networkx as nx
import numpy as np
import pytest
from scipy import sparse
from scipy.sparse import csgraph

from antring import InputError
from antring.paths import Paths, elimination, fronts, search
from antring.paths.graph import new_graph

COSTS = {
    "ties and zeros": lambda random, count: random.integers(3, size=count).astype(float),
    "even": lambda random, count: random.uniform(1, 2, count),
    "widely spread": lambda random, count: random.lognormal(0, 8, count),
    "tiny to huge": lambda random, count: 10 ** random.uniform(-9, 15, count),
}
SHAPES = {
    "one node": lambda: nx.empty_graph(1),
    "no edge": lambda: nx.empty_graph(9),
    "grid": lambda: nx.grid_2d_graph(30, 30),
    "map": lambda: nx.random_geometric_graph(600, 0.06, seed=0),
    "chain": lambda: nx.path_graph(3000),
    "star": lambda: nx.star_graph(500),
    "wheel": lambda: nx.wheel_graph(500),
    "hubs": lambda: nx.barabasi_albert_graph(200, 2, seed=0),
    "complete": lambda: nx.complete_graph(50),
    "two sides": lambda: nx.complete_bipartite_graph(5, 90),
    "pieces": lambda: nx.gnm_random_graph(300, 200, seed=0),
}


def random_graph(random, size, costs):
    present = random.random((size, size)) < random.uniform(1, 5) / size
    tails, heads = np.array(present.nonzero(), np.int32)
    return sparse.csr_array((costs(random, len(tails)), (tails, heads)), shape=(size, size))


@pytest.mark.parametrize("costs", COSTS)
@pytest.mark.parametrize("size", [1, 2, 3, 7, 8, 31, 64, 300, search.FEWEST_NODES_FOR_THREADS])
def test_lengths_are_dijkstras_to_the_last_bit_and_walks_have_them(costs, size):
    random = np.random.default_rng(size)
    for _ in range(3):
        edges = random_graph(random, size, COSTS[costs])
        paths, stops = Paths(edges), random.permutation(size)[:6]
        expected = csgraph.dijkstra(edges, indices=stops)[:, stops]
        assert np.array_equal(paths.between(stops), expected)
        part = np.flatnonzero(np.isfinite(expected[0] + expected[:, 0]))
        visits = [*part, *part[::-1], 0]
        walk = paths.walk(stops[visits].tolist())
        length = sum(edges[leg] for leg in itertools.pairwise(walk))
        assert length == pytest.approx(expected[visits[:-1], visits[1:]].sum())


@pytest.mark.parametrize("seed", range(5))
def test_negative_costs_give_johnsons_lengths(seed):
    random = np.random.default_rng(seed)
    edges, heights = random_graph(random, 40, COSTS["even"]).tocoo(), random.uniform(0, 9, 40)
    edges.data += heights[edges.col] - heights[edges.row]
    assert edges.data.min() < 0
    assert Paths(edges.tocsr()).between(np.arange(40)) == pytest.approx(csgraph.johnson(edges))


def test_just_the_graphs_with_a_negative_loop_are_refused():
    random, refused = np.random.default_rng(0), 0
    for size in random.integers(2, 40, 200):
        edges = random_graph(random, size, lambda random, count: random.integers(-3, 12, count))
        edges = sparse.triu(edges, 1, "csr") + sparse.tril(edges, -1, "csr").astype(float)
        try:
            expected = csgraph.floyd_warshall(edges)
        except csgraph.NegativeCycleError:
            refused += 1
            with pytest.raises(InputError, match="negative cost"):
                Paths(edges)
        else:
            assert np.array_equal(Paths(edges).between(np.arange(size)), expected)
    assert 20 < refused < 180


def test_a_loop_that_is_negative_only_by_rounding_costs_nothing():
    edges = sparse.csr_array([[0, -0.1, 0], [0, 0, -0.2], [0.3, 0, 0]])
    assert Paths(edges).between(np.arange(3))[0] == pytest.approx([0, -0.1, -0.3])


def shaped(random, shape, costs, directed):
    """The shape with its nodes shuffled. If directed, some of its edges go one way only."""
    links = nx.to_scipy_sparse_array(shape, format="coo")
    kept = random.random(links.nnz) < 0.85 if directed else links.row < links.col
    tails, heads = random.permutation(len(shape)).astype(np.int32)[np.array(links.coords)[:, kept]]
    data = costs(random, len(tails))
    if not directed:
        data, tails, heads = np.tile(data, 2), np.append(tails, heads), np.append(heads, tails)
    return sparse.csr_array((data, (tails, heads)), shape=links.shape)


@pytest.fixture
def eliminating(monkeypatch):
    """Elimination whatever it costs, in slices so short that it stops inside fronts."""
    monkeypatch.setattr("antring.paths.FEWEST_STOPS_TO_ELIMINATE", 1)
    monkeypatch.setattr("antring.paths.SEARCH_WORK_A_NODE", 10**9)
    monkeypatch.setattr(elimination, "CELLS_AN_EDGE", 10**4)
    monkeypatch.setattr(elimination, "WORK_A_SLICE", 5000)
    monkeypatch.setattr(fronts, "STEPS_A_SLICE", 500)
    monkeypatch.delattr(search, "lengths_between")


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("name", SHAPES)
def test_elimination_gives_dijkstras_lengths(eliminating, name, directed):
    shape, random = SHAPES[name](), np.random.default_rng(list(SHAPES).index(name))
    for costs, count in itertools.product(COSTS.values(), (1, 7, 150)):
        edges, stops = (
            shaped(random, shape, costs, directed),
            random.permutation(len(shape))[:count],
        )
        lengths = Paths(edges).between(stops)
        expected = csgraph.dijkstra(edges, indices=stops)[:, stops]
        np.testing.assert_allclose(lengths, expected, rtol=1e-12)
        assert directed or np.array_equal(lengths, lengths.T)


def test_elimination_on_small_random_graphs_with_negative_costs(eliminating):
    random = np.random.default_rng(0)
    for size in random.integers(2, 60, 100):
        edges = random_graph(random, size, COSTS["ties and zeros"]).tocoo()
        heights, stops = random.integers(9, size=size), random.permutation(size)[: size // 2]
        edges.data += heights[edges.col] - heights[edges.row]
        expected = csgraph.johnson(edges, indices=stops)[:, stops]
        assert np.array_equal(Paths(edges.tocsr()).between(stops), expected)


@pytest.mark.parametrize(
    ("shape", "count", "unused"),
    [
        (lambda: nx.grid_2d_graph(100, 100), 60, search),
        (lambda: nx.grid_2d_graph(100, 100), 5, elimination),
        (lambda: nx.grid_2d_graph(15, 15), 225, elimination),
    ],
)
def test_only_many_stops_in_a_large_map_are_worth_eliminating(monkeypatch, shape, count, unused):
    monkeypatch.delattr(unused, "lengths_between")
    edges = shaped(np.random.default_rng(0), shape(), COSTS["even"], directed=False)
    expected = csgraph.dijkstra(edges, indices=range(count))[:, :count]
    np.testing.assert_allclose(Paths(edges).between(np.arange(count)), expected, rtol=1e-12)


@pytest.mark.parametrize(
    "shape",
    [lambda: nx.random_regular_graph(6, 5000, seed=0), lambda: nx.grid_graph([20, 20, 20])],
)
def test_elimination_gives_up_on_a_graph_whose_tables_would_be_huge(shape):
    edges = shaped(np.random.default_rng(0), shape(), COSTS["even"], directed=False)
    assert elimination.lengths_between(new_graph(edges), None, np.arange(100), 10**15) is None


def test_there_is_no_way_against_a_one_way_street():
    with pytest.raises(InputError, match="no path joins"):
        Paths(sparse.csr_array([[0.0, 1], [0, 0]])).walk([1, 0])
