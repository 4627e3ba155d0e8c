"""Routes against brute force and planted optima, over shapes, direction, gaps and scales."""

import itertools
import math
from unittest import mock

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from plain_routes import METHODS, SHAPES, measured, seeded, shapes, shortest
from scipy.spatial.distance import cdist

from antring import NoTourError, Problem, solve

# Each turns numbers from 0 to 1 into costs, and keeps their order but for ties.
RANGES = {
    "unit": lambda unit: unit,
    "ties": lambda unit: np.floor(4 * unit),
    "tiny": lambda unit: 1e-9 * unit,
    "huge": lambda unit: np.floor(1e15 * unit),
    "negative": lambda unit: np.floor(100 * unit) - 100,
    "both signs": lambda unit: unit - 0.5,
    "nearly equal": lambda unit: 1 + 1e-9 * unit,
    "many magnitudes": lambda unit: 10 ** (24 * unit - 9),
    "placeholders": lambda unit: np.where(unit < 0.7, unit, 1e18),
}
randoms = st.integers(0, 2**32).map(np.random.default_rng)
exact_on_and_off = pytest.mark.parametrize("exact", [True, False], ids=["exact", "search"])


def solved(problem, method="auto", exact=True, **options):
    if exact:
        return solve(problem, method, seed=1, **options)
    with mock.patch("antring.search.exact.MOST_CITIES", 0):
        return solve(problem, method, seed=1, **options)


@st.composite
def shapes_along(draw, order, most_required=2):
    """A shape, and required edges, that this order of the cities keeps."""
    shape = shapes(order[0], order[-1])[draw(st.sampled_from(SHAPES))]
    edges = list(itertools.pairwise(order))
    if edges:
        shape["required"] = draw(st.lists(st.sampled_from(edges), max_size=most_required))
    return shape


def unit_costs(draw, random, size):
    """Numbers from 0 to 1, directed or not, and where the edges are missing."""
    unit, chance = random.random((2, size, size))
    if draw(st.booleans(), label="symmetric"):
        unit, chance = np.triu(unit) + np.triu(unit, 1).T, np.triu(chance) + np.triu(chance, 1).T
    return unit, chance < draw(st.sampled_from([0, 0, 0.2, 0.5]), label="missing")


@st.composite
def small_matrices(draw, most_required=2):
    random, size = draw(randoms), draw(st.sampled_from([5, 6, 7, 8, 9, 4, 3, 2, 1]))
    unit, missing = unit_costs(draw, random, size)
    matrix = np.where(missing, np.inf, RANGES[draw(st.sampled_from(list(RANGES)))](unit))
    return matrix, draw(shapes_along(random.permutation(size).tolist(), most_required))


@st.composite
def small_points(draw, most_required=2):
    random, size = draw(randoms), draw(st.sampled_from([5, 6, 7, 8, 9, 4, 3, 2, 1]))
    unit = random.random((size, draw(st.integers(1, 3))))
    points = RANGES[draw(st.sampled_from(["unit", "ties", "tiny", "huge", "nearly equal"]))](unit)
    metric = draw(st.sampled_from(["euclidean", "cityblock", "chebyshev"]))
    shape = draw(shapes_along(random.permutation(size).tolist(), most_required))
    return Problem.from_points(points, metric), cdist(points, points, metric), shape


def assert_length(result, matrix, shape, expected=None):
    """The route is legal, its length is its own and, to 1e-12, the expected one."""
    length = measured(result, matrix, **shape)
    assert result.length == pytest.approx(length, rel=1e-14, abs=0)
    if expected is not None:
        assert length == pytest.approx(expected, rel=1e-12, abs=0)


@exact_on_and_off
@seeded(300)
@given(case=small_matrices())
def test_auto_equals_brute_force_on_matrices(case, exact):
    matrix, shape = case
    problem, best = Problem.from_matrix(matrix), shortest(matrix, **shape)
    if best < math.inf:
        assert_length(solved(problem, exact=exact, **shape), matrix, shape, best)
    else:
        with pytest.raises(NoTourError, match="no route exists" if exact else "no route"):
            solved(problem, exact=exact, **shape)


@exact_on_and_off
@seeded(100)
@given(case=small_points())
def test_auto_equals_brute_force_on_points(case, exact):
    problem, matrix, shape = case
    assert_length(solved(problem, exact=exact, **shape), matrix, shape, shortest(matrix, **shape))


@seeded(100)
@given(st.data())
def test_auto_finds_a_planted_optimum(data):
    """The planted edges are the cheapest of all, then hidden by a price for each city."""
    random, size = data.draw(randoms), data.draw(st.integers(20, 80), label="size")
    order = random.permutation(size)
    shape = data.draw(shapes_along(order.tolist()), label="shape")
    closed = shape.get("closed", "end" not in shape)
    tails, heads = order[: size - (not closed)], np.roll(order, -1)[: size - (not closed)]
    unit, missing = unit_costs(data.draw, random, size)
    planted = np.zeros((size, size), bool)
    planted[tails, heads] = True
    if np.array_equal(unit, unit.T):
        planted |= planted.T
    matrix = RANGES[data.draw(st.sampled_from(list(RANGES)))](
        np.where(planted, 0.1, 0.1 + unit / 1.2)
    )
    # Every route pays each price twice, but for its ends, which are therefore free.
    if closed or {"start", "end"} <= shape.keys():
        prices = np.ptp(matrix[matrix < 1e18]) * random.random(size)
        matrix = matrix + np.add.outer(prices, prices)
    matrix[missing & ~planted] = np.inf
    result = solved(Problem.from_matrix(matrix), **shape)
    assert_length(result, matrix, shape, math.fsum(matrix[tails, heads]))


@pytest.mark.parametrize("shape", [{}, {"closed": False}, {"start": 0, "end": 399}])
@pytest.mark.parametrize("symmetric", [True, False])
@pytest.mark.parametrize("bargains", ["one edge", "one city"])
def test_huge_negative_costs_hide_no_difference_of_a_trillionth(bargains, symmetric, shape):
    random, size = np.random.default_rng(3), 400
    order = np.array([0, *(1 + random.permutation(size - 2)), size - 1])
    matrix = random.uniform(1, 2, (size, size))
    matrix[order, np.roll(order, -1)] = 0.9
    matrix[order[:size:7], np.roll(order, -2)[:size:7]] = 0.89  # which misleads the first tour
    matrix[order[8] if bargains == "one edge" else slice(None), order[9]] -= 2e11
    problem = Problem.from_matrix(np.minimum(matrix, matrix.T) if symmetric else matrix)
    planted = problem.length(order, closed=not shape)
    assert solved(problem, **shape).length <= planted + 1e-12 * abs(planted)


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize(
    "shape",
    [
        {"start": 0, "end": 1},
        {"required": [(2, 0), (0, 3)]},
        {"required": [(1, 2), (2, 0)]},
        {"initial": range(40)},
    ],
)
def test_a_huge_negative_cost_acts_as_a_large_one_whether_or_not_it_can_be_used(shape, directed):
    random = np.random.default_rng(0)
    matrix = cdist(*[random.random((40, 2))] * 2) * (1 + directed * random.random((40, 40)))
    matrix[5, 6] = matrix[6, 5] = 1e18
    problems = []
    for cost in (-100, -1e10 if "initial" in shape else -1e15):
        matrix[0, 1] = cost
        matrix[1, 0] = matrix[1, 0] if directed else cost
        problems.append(Problem.from_matrix(matrix))
    large, huge = (solved(problem, **shape) for problem in problems)
    assert problems[0].length(huge.tour, huge.closed) == pytest.approx(large.length, abs=1e-9)


@seeded(30)
@given(st.data())
def test_auto_goes_round_points_on_a_circle(data):
    random, size = data.draw(randoms), data.draw(st.integers(20, 300), label="size")
    angles = random.uniform(0, 2 * np.pi, size)
    scale = data.draw(st.sampled_from([1, 1e-9, 1e15]))
    problem = Problem.from_points(scale * np.column_stack([np.cos(angles), np.sin(angles)]))
    order = angles.argsort().tolist()
    closed = data.draw(st.booleans(), label="closed")
    result = solved(problem, start=order[0], end=order[0 if closed else -1])
    assert result.length == pytest.approx(problem.length(order, closed), rel=1e-12, abs=0)


@seeded(100)
@given(small_matrices(most_required=0))
def test_ants_give_a_legal_route_or_say_that_they_found_none(case):
    matrix, shape = case
    try:
        assert_length(
            solved(Problem.from_matrix(matrix), "aco", iterations=5, **shape), matrix, shape
        )
    except NoTourError as error:
        assert np.isinf(matrix).any()
        assert "was found" in str(error) or shortest(matrix, **shape) == math.inf


@pytest.mark.parametrize("method", METHODS)
@seeded(60)
@given(case=small_points(most_required=0))
def test_every_method_keeps_every_shape(case, method):
    problem, matrix, shape = case
    assert_length(solved(problem, method, iterations=20, **shape), matrix, shape)
