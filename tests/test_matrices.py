"""Matrices of costs in the forms that people hold them."""

import io
import pickle
import sys

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.spatial.distance import pdist, squareform

from antring import InputError, Problem, read, solve

ONE_WAY = np.array([[0, 1, 9], [9, 0, 2], [3, 9, 0]])
GAP = [[0, 1, np.inf], [9, 0, 2], [3, 9, 0]]


@pytest.mark.parametrize(
    "costs",
    [
        GAP,
        [[None, 1, None], [9, np.nan, 2], [3, 9, -np.inf]],
        [[0, 1, sys.float_info.max], [9, 0, 2], [3, 9, 0]],
        np.asfortranarray(GAP, np.float32),
        np.ma.masked_invalid(GAP),
        np.ma.masked_equal([[0, 1, -1], [9, 0, 2], [3, 9, 0]], -1),
        pd.DataFrame([[0, 1, None], [9, 0, 2], [3, 9, 0]]),
        pd.DataFrame([[0, 1, None], [9, 0, 2], [3, 9, 0]], dtype="Int32"),
    ],
)
def test_every_way_to_write_a_missing_edge(costs):
    before = repr(costs)
    problem = Problem.from_matrix(costs)
    assert problem.matrix.tolist() == GAP
    assert (problem.length([0, 1, 2]), problem.length([0, 2, 1])) == (6, np.inf)
    assert repr(costs) == before


@pytest.mark.parametrize(
    "rows", ["a,0,5,1\nb,,0,2\nc,,,0", "a,,5,1\nb,,,2\nc,,,", "a,0\nb,5,0\nc,1,2,0"]
)
def test_a_data_frame_of_one_triangle_is_read_as_its_file_is(tmp_path, rows):
    (path := tmp_path / "chart.csv").write_text(f",a,b,c\n{rows}")
    frame = pd.read_csv(path, index_col=0)
    for problem in (read(path), Problem.from_matrix(frame), Problem.from_matrix(frame[[*"cab"]])):
        assert problem.matrix.tolist() == [[0, 5, 1], [5, 0, 2], [1, 2, 0]]
    assert not Problem.from_matrix(frame.fillna(np.inf)).symmetric


def test_a_condensed_vector_stands_for_its_square():
    condensed = pdist(np.random.default_rng(0).random((6, 5)))
    assert np.array_equal(Problem.from_matrix(condensed).matrix, squareform(condensed))
    assert Problem.from_matrix([7]).length([0, 1]) == 14
    assert Problem.from_matrix([1, None, 2]).matrix[2, 0] == np.inf


@pytest.mark.parametrize(
    ("frame", "ids"),
    [
        (pd.DataFrame(ONE_WAY, [*"abc"], [*"abc"]), [*"abc"]),
        (pd.DataFrame(ONE_WAY, [*"abc"], [*"abc"])[[*"cab"]], [*"abc"]),
        (pd.DataFrame(ONE_WAY)[[2, 0, 1]], [0, 1, 2]),
        (pd.DataFrame(ONE_WAY, index=[*"abc"]), [*"abc"]),
        (pd.DataFrame(ONE_WAY, columns=[*"abc"]), [*"abc"]),
        (pd.read_csv(io.StringIO(",9,7,8\n7,9,0,1\n8,2,9,0\n9,0,3,9"), index_col=0), [7, 8, 9]),
    ],
)
def test_a_data_frame_is_read_by_its_labels(frame, ids):
    problem = Problem.from_matrix(frame)
    assert problem.ids == ids
    assert np.array_equal(problem.matrix, ONE_WAY)


@pytest.mark.parametrize(
    ("costs", "message"),
    [
        ([[0, 1], [np.nan, 0]], "from 1 to 0 is nan; a missing edge is written inf or None"),
        ([[0, None], [np.nan, 0]], "from 1 to 0 is nan"),
        ([[0, -np.inf], [1, 0]], "from 0 to 1 is -inf"),
        ([[0, 1j], [1, 0]], "real numbers"),
        ([[0, "far"], [1, 0]], "far"),
        ([[0, 10**400], [1, 0]], "real numbers"),
        (np.ones((3, 2)), "square"),
        ([1, 2, 3, 4], "condensed"),
        ([[]], "at least one city"),
        (sparse.csr_array(ONE_WAY), "from_graph"),
        (pd.DataFrame(ONE_WAY, [*"abc"], [*"abx"]), "no column is 'c'"),
        (np.broadcast_to(1.0, (10**6, 10**6)), "limit of 30,000"),
        (np.broadcast_to(1.0, 10**6 * (10**6 - 1) // 2), "limit of 30,000"),
    ],
)
def test_bad_costs_are_named(costs, message):
    with pytest.raises(InputError, match=message):
        Problem.from_matrix(costs)


def test_rounding_noise_does_not_make_costs_directed():
    costs = squareform(pdist(np.random.default_rng(0).random((300, 2))))
    costs[290, 3] = np.nextafter(costs[290, 3], 9)
    problem = Problem.from_matrix(costs)
    assert problem.symmetric
    assert np.array_equal(problem.matrix, problem.matrix.T)
    costs[290, 3] *= 1 + 1e-12
    assert not Problem.from_matrix(costs).symmetric
    assert not Problem.from_matrix([[0, 10**15], [10**15 + 1, 0]]).symmetric


@pytest.mark.parametrize("large", [2**52 + 1, 2**53 + 1, 2**63 - 1])
def test_large_integers_add_up_exactly(large):
    costs = np.array([[0, large, 5], [5, 0, large], [large, 5, 0]])
    assert Problem.from_matrix(costs).length([0, 1, 2]) == 3 * large


def test_nothing_changes_the_costs_once_they_are_checked():
    costs = ONE_WAY.astype(float)
    problem = Problem.from_matrix(costs)
    costs[:] = np.nan
    buffers = []
    sent = pickle.dumps(problem, 5, buffer_callback=buffers.append)
    received = pickle.loads(sent, buffers=[bytes(buffer) for buffer in buffers])
    for same in (problem, received):
        with pytest.raises(ValueError, match="read-only"):
            same.matrix[0, 1] = np.nan
        assert same.cost_matrix.costs.flags.writeable
        assert solve(same).length == 6
