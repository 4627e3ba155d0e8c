"""A checked matrix of costs, from a square, a condensed vector, a data frame or feature rows."""

import math
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from antring.arrays import Flags, Floats
from antring.errors import InputError
from antring.inputs import LARGEST_EXACT, Labels, as_array, as_floats, as_labels, is_pandas

MOST_MATRIX_CITIES = 30_000  # 7.2 GB of costs
LARGEST_COST = 1e300  # a tour of such costs still has a finite length
ROUNDING = 1e-13  # the two directions of an edge may differ by this share and count as equal
_TILE = 256


@dataclass(frozen=True, eq=False)
class CostMatrix:
    """Costs that kernels may trust. Only `checked_matrix` makes one."""

    costs: Floats
    """Writable, since Numba would compile every kernel again for a read-only array."""
    symmetric: bool
    integral: bool
    complete: bool
    """Whether no edge is missing."""
    exact: NDArray[Any] | None
    """The user's own integers, where some have too many digits for a float."""

    def __setstate__(self, state: dict[str, Any]) -> None:
        # An array that was sent between processes may arrive read-only or unaligned.
        vars(self).update(state, costs=np.require(state["costs"], requirements=["C", "A", "W"]))


def check_matrix_size(size: int) -> None:
    """Raise an InputError if a cost for each pair of so many cities is too much to hold."""
    if size > MOST_MATRIX_CITIES:
        raise InputError(
            f"{size:,} cities are more than the limit of {MOST_MATRIX_CITIES:,} for a matrix of "
            f"costs, which would take {8 * size**2 / 1e9:,.0f} GB"
        )


def checked_matrix(costs: Floats, labels: Labels, given: NDArray[Any] | None = None) -> CostMatrix:
    """Check a square array and take it over. `given` is what it was converted from."""
    np.fill_diagonal(costs, 0)
    if not costs.min() >= -LARGEST_COST:
        a, b = divmod(int(costs.argmin()), len(costs))
        raise InputError(
            f"the cost from {labels[a]!r} to {labels[b]!r} is {costs[a, b]}; "
            "a missing edge is written inf or None"
        )
    integral, complete, rounded = True, True, False
    for low in range(0, len(costs), _TILE):
        rows = costs[low : low + _TILE]
        if max(rows.max(), -rows.min()) >= LARGEST_EXACT:
            rows[rows > LARGEST_COST] = np.inf
            complete = complete and bool(rows.max() < np.inf)
            rounded = rounded or bool((np.isfinite(rows) & (np.abs(rows) >= LARGEST_EXACT)).any())
        integral = integral and np.array_equal(rows, np.floor(rows))
    exact = None
    if integral and rounded and given is not None and given.dtype.kind in "iu":
        exact = given.copy()
    symmetric = _settle_symmetry(costs, 0 if integral else ROUNDING)
    return CostMatrix(costs, symmetric, integral, complete, exact)


def _settle_symmetry(costs: Floats, tolerance: float) -> bool:
    """Whether the costs are symmetric. Those that are so but for rounding are made exactly so."""
    exactly = True
    for tile, mirror in _mirrored_tiles(costs):
        if not np.array_equal(tile, mirror):
            if not tolerance or not np.allclose(tile, mirror, rtol=tolerance, atol=0):
                return False
            exactly = False
    if not exactly:
        make_symmetric(costs)
    return True


def make_symmetric(costs: Floats) -> None:
    """Give both directions of each edge the lower of their costs."""
    for tile, mirror in _mirrored_tiles(costs):
        tile[:] = mirror[:] = np.minimum(tile, mirror)


def _mirrored_tiles(costs: Floats) -> Iterator[tuple[Floats, Floats]]:
    """Squares that fit in the cache: reading a whole large matrix by columns is slow."""
    for top in range(0, len(costs), _TILE):
        for left in range(top, len(costs), _TILE):
            part = np.s_[top : top + _TILE, left : left + _TILE]
            yield costs[part], costs.T[part]


def read_costs(values: Any, ids: Iterable[Hashable] | None) -> tuple[Labels, CostMatrix]:
    """The ids and costs of a square matrix or of the condensed vector that `pdist` returns."""
    if hasattr(values, "tocsr") or hasattr(values, "adjacency"):
        raise InputError("a graph or a sparse array goes to Problem.from_graph")
    if is_pandas(values) and values.ndim == 2 and values.shape[0] == values.shape[1]:
        values, names = _aligned(values)
        ids = names if ids is None else ids
    given = as_array(values, "costs")
    size = (1 + math.isqrt(1 + 8 * len(given))) // 2 if given.ndim == 1 else len(given)
    if given.shape not in ((size, size), (size * (size - 1) // 2,)):
        raise InputError(
            f"costs must be a square matrix or a condensed vector, not of shape {given.shape}"
        )
    check_matrix_size(size)
    labels = as_labels(ids, size)
    costs = as_floats(given, "costs")
    if given.dtype == object:
        costs[empty := np.equal(given, np.array(None))] = np.inf
        if is_pandas(values) and given.ndim == 2 and _is_one_triangle(empty):
            make_symmetric(costs)
    if given.ndim == 2:
        return labels, checked_matrix(costs, labels, given)
    from scipy.spatial.distance import squareform

    return labels, checked_matrix(squareform(costs), labels)


def _is_one_triangle(empty: Flags) -> bool:
    """Whether it is a mileage chart. As one-way edges, that would allow one route at most."""
    below = np.tri(len(empty), k=-1, dtype=bool)
    return len(empty) > 2 and any(
        half[below].all() and not half.T[below].any() for half in (empty, empty.T)
    )


def _aligned(frame: Any) -> tuple[Any, list[Hashable]]:
    """A square data frame with its columns in the order of its rows, and their labels."""
    rows, columns = frame.index.tolist(), frame.columns.tolist()
    if rows == columns:
        return frame, rows
    # As text, because `read_csv` makes numbers of the row labels and leaves the header text.
    row_names = [str(row) for row in rows]
    places = {str(column): place for place, column in enumerate(columns)}
    if len(places) == len(rows) and places.keys() == set(row_names):
        return frame.iloc[:, [places[name] for name in row_names]], rows
    unnamed = list(range(len(rows)))
    if unnamed in (rows, columns):
        return frame, columns if rows == unnamed else rows
    odd = next((f": no column is {name!r}" for name in row_names if name not in places), "")
    raise InputError(f"the rows and columns of costs must name the same cities, each once{odd}")


def feature_costs(rows: Floats, metric: Any, labels: Labels) -> CostMatrix:
    """The costs between rows of any width, by a metric of SciPy or a function of two."""
    from scipy.spatial.distance import pdist, squareform

    try:
        costs = squareform(pdist(rows, metric))
        if callable(metric):  # `pdist` asks it for one direction alone
            back = squareform(pdist(rows, lambda a, b: metric(b, a)))
            np.copyto(costs, back, where=np.tri(len(rows), dtype=bool))
    except ValueError as error:
        raise InputError(f"SciPy cannot measure these rows by {metric!r}: {error}") from None
    if np.isnan(costs.min()):
        city = labels[int(np.isnan(costs).sum(axis=1).argmax())]
        raise InputError(f"the metric {metric!r} is not defined for the row of city {city!r}")
    return checked_matrix(costs, labels)
