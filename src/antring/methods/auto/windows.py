"""Which cities of a large problem are solved together."""

import numpy as np

from antring.arrays import Cities, Ints
from antring.compiling import off_the_clock
from antring.search.candidates import WIDTH
from antring.search.costs import Costs, edge_costs

_CELL = 48  # cities, which lie close together because they are numbered along a curve
_ADJACENT_CELLS = 9
_NEARLY_ALL = 0.9
_LEAST_CLUSTERS = 4


def sweep(costs: Costs, size: int, offset: float) -> list[Cities]:
    """Windows along the curve.

    A window reaches back into those before it, which mends the seams. `offset`, a part of one
    window, moves the seams.
    """
    with off_the_clock():
        from scipy.spatial import cKDTree

    count = len(costs.points) - (costs.hub >= 0)
    starts = np.arange(0, count, _CELL)
    centres = np.add.reduceat(costs.points[:count], starts) / np.diff(starts, append=count)[:, None]
    adjacent = np.asarray(cKDTree(centres).query(centres, _ADJACENT_CELLS)[1])
    blocks = np.array_split(np.arange(len(starts)), -(-count // size))
    shift = int(offset * len(blocks[0]))
    done = np.zeros(len(starts), bool)
    windows = []
    for block in blocks:
        cells = (block + shift) % len(starts)
        rim = adjacent[cells].ravel()
        cities = (np.union1d(cells, rim[done[rim]])[:, None] * _CELL + np.arange(_CELL)).ravel()
        done[cells] = True
        windows.append(_with_hub(costs, cities[cities < count]))
    return windows


def skeleton(costs: Costs, cycle: Cities, size: int) -> Cities:
    """A window over the whole map: the ends of the longest edges, and of others evenly spaced.

    The edges between clusters can be longer than any other window is wide.
    """
    edges = np.column_stack([cycle, np.roll(cycle, -1)])
    longest = np.argpartition(edge_costs(costs, edges), -size // 3)[-size // 3 :]
    cities = np.union1d(edges[longest], edges[:: len(cycle) * 6 // size])
    return _with_hub(costs, cities[cities != costs.hub])


def long_edge_ends(costs: Costs, cycle: Cities, most: int) -> Cities | None:
    """If a few edges make up nearly all of the length, their ends.

    That is a map of tight clusters. Each city's candidates lie in its own cluster, so the order
    of the clusters is a problem of its own.
    """
    if len(cycle) < _LEAST_CLUSTERS * WIDTH:
        return None
    edges = np.column_stack([cycle, np.roll(cycle, -1)])
    nodes = 2 * edges + np.array([1, 0], np.uint32) if costs.directed else edges
    lengths = np.maximum(edge_costs(costs, nodes), 0)
    falling = np.sort(lengths)[::-1]
    count = int(np.searchsorted(falling.cumsum(), _NEARLY_ALL * falling.sum()))
    if not _LEAST_CLUSTERS <= count <= min(len(cycle) // 6, most):
        return None
    # Take every edge of that order of size, so that no two clusters stay tied together.
    cities = np.unique(
        edges[lengths > max(falling[count] // 16, falling[min(len(cycle) // 3, 2 * most)])]
    )
    if len(cities) < 8:
        return None
    return _with_hub(costs, cities[cities != costs.hub])


def _with_hub(costs: Costs, cities: Ints | Cities) -> Cities:
    return (np.append(cities, costs.hub) if costs.hub >= 0 else cities).astype(np.uint32)
