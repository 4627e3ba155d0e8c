"""A valid Held-Karp bound. Its tree is minimal over all pairs of nodes, in exact integers.

Each round of Borůvka's algorithm finds every group's nearest outsider in a hierarchy of boxes over
runs of nodes. For points along a curve, most boxes are too far away to open.
"""

import math
from collections.abc import Generator
from typing import NamedTuple

import numpy as np

from antring.arrays import Cities, Floats, Ints, unsigned
from antring.jit import inline, kernel
from antring.search.boxes import box_heap
from antring.search.costs import FIXED, Costs, cost, distance, edge_costs, travel
from antring.search.disjoint_sets import find_leader
from antring.search.graph import fixed_edges
from antring.search.scaling import real_edges

_LEAF = 8
_FAR = 2**62


class _Boxes(NamedTuple):
    """As in `search.boxes`."""

    lows: Floats
    highs: Floats
    least_penalty: Ints
    group: Ints
    """The group that all of a box's nodes are in, or -1."""


class _Forest(NamedTuple):
    penalties: Ints
    groups: Cities
    lightest: Ints
    """For each group, the weight of its lightest edge out so far."""
    chosen: Cities
    stack: Ints


def exact_one_tree(costs: Costs, penalties: Ints) -> Generator[None, None, Cities]:
    """The edges of the minimum 1-tree. Yields between slices."""
    size = len(penalties) - 1
    groups = np.arange(size, dtype=np.uint32)
    forest = _Forest(
        penalties,
        groups,
        np.empty(size, np.int64),
        np.empty((size, 2), np.uint32),
        np.empty(128, np.int64),
    )
    forced = fixed_edges(costs)
    edges = [_join(groups, forced[(forced < size).all(axis=1)])]
    step = 2**14 if len(costs.points) else max(1, 2**22 // size)
    while groups.min() < groups.max():
        boxes = _new_boxes(costs, forest)
        forest.lightest[:] = _FAR
        for low in range(0, size, step):
            _find_lightest(costs, boxes, forest, low, min(low + step, size))
            yield
        edges.append(_join(groups, forest.chosen[forest.lightest < _FAR]))
    spokes = np.column_stack([np.arange(size), np.full(size, size)]).astype(np.uint32)
    edges.append(spokes[np.argpartition(edge_costs(costs, spokes) + penalties[:-1], 1)[:2]])
    return np.concatenate(edges)


def tree_bound(costs: Costs, penalties: Ints, edges: Cities, integral: bool) -> float:
    """What the exact 1-tree proves, in the user's numbers and rounded safely."""
    found = edge_costs(costs, edges)
    excess = np.bincount(edges.ravel(), minlength=len(penalties)) - 2
    total = sum(found[found != FIXED].tolist()) + sum((excess * penalties).tolist())
    forced = edges[found == FIXED]
    if costs.directed:
        forced = np.take_along_axis(forced, np.argsort(~forced & 1, axis=1), axis=1) >> np.uint32(1)
    forced = forced[(forced[:, 0] != forced[:, 1]) & (forced != costs.hub).all(axis=1)]
    legs = np.empty(len(forced))
    _fill_travel(costs, forced, legs)
    parts = [total / costs.scale, (real_edges(costs) - len(legs)) * costs.shift, *legs.tolist()]
    return round_down(parts, integral)


def round_down(parts: list[float], integral: bool) -> float:
    """Their sum, less all that floating point can have added, and whole if every length is."""
    bound = math.fsum(parts) - math.fsum(map(abs, parts)) * 2.0**-48
    return math.ceil(bound) if integral else bound


@kernel
def _fill_travel(costs: Costs, edges: Cities, legs: Floats) -> None:
    for edge in range(len(edges)):
        legs[edge] = travel(costs, edges[edge, 0], edges[edge, 1])


def _join(groups: Cities, edges: Cities) -> Cities:
    """Join the groups along the edges, and return those that closed no loop."""
    return edges[: _unite(groups, edges)]


@kernel
def _unite(groups: Cities, edges: Cities) -> int:
    kept = 0
    for edge in range(len(edges)):
        a, b = edges[edge, 0], edges[edge, 1]
        leader_a, leader_b = find_leader(groups, a), find_leader(groups, b)
        if leader_a != leader_b:
            groups[leader_a] = leader_b
            edges[kept, 0], edges[kept, 1] = a, b
            kept += 1
    for node in range(len(groups)):
        groups[node] = find_leader(groups, unsigned(node))
    return kept


def _new_boxes(costs: Costs, forest: _Forest) -> _Boxes:
    def heap(values: np.ndarray, combine: np.ufunc) -> np.ndarray:
        return box_heap(values, _LEAF, combine, spare=values[-1])

    size = len(forest.groups)
    points = costs.points[:size] if len(costs.points) else np.zeros((size, 3))
    least, most = heap(forest.groups, np.minimum), heap(forest.groups, np.maximum)
    return _Boxes(
        heap(points, np.minimum),
        heap(points, np.maximum),
        heap(forest.penalties[:size], np.minimum),
        np.where(least == most, least.astype(np.int64), -1),
    )


@inline
def _least_cost(costs: Costs, boxes: _Boxes, node: int, box: int) -> int:
    if not len(costs.points):
        return 0
    point, low, high = costs.points[node], boxes.lows[box], boxes.highs[box]
    dx = max(low[0] - point[0], point[0] - high[0], 0.0)
    dy = max(low[1] - point[1], point[1] - high[1], 0.0)
    dz = max(low[2] - point[2], point[2] - high[2], 0.0)
    return int(min(distance(costs.metric, dx, dy, dz) * costs.scale, float(costs.missing)))


@kernel
def _find_lightest(costs: Costs, boxes: _Boxes, forest: _Forest, low: int, high: int) -> None:
    """Offer each of these nodes' lightest edge out of its group.

    Directed costs are read by rows alone, so there each edge is offered to both its ends.
    """
    size, leaves, stack = len(forest.groups), len(boxes.group) // 2, forest.stack
    stride = 2 if costs.directed else 1
    for node in range(low | costs.directed, high, stride):
        group, penalty = forest.groups[node], forest.penalties[node]
        # From the node's own leaf outwards, so that a light edge is soon known.
        box, waiting = leaves + node // _LEAF, 0
        for level in range(64):
            if box >> level > 1:
                waiting += 1
        for level in range(waiting):
            stack[waiting - 1 - level] = box >> level ^ 1
        stack[waiting], waiting = box, waiting + 1
        while waiting:
            waiting -= 1
            box = stack[waiting]
            floor = _least_cost(costs, boxes, node, box) + penalty + boxes.least_penalty[box]
            if boxes.group[box] == group or (floor >= forest.lightest[group] and stride == 1):
                continue
            if box < leaves:
                stack[waiting], stack[waiting + 1], waiting = 2 * box, 2 * box + 1, waiting + 2
                continue
            first = (box - leaves) * _LEAF
            for other in range(first, min(first + _LEAF, size), stride):
                if forest.groups[other] != group:
                    weight = cost(costs, unsigned(node), unsigned(other))
                    weight += penalty + forest.penalties[other]
                    _offer(forest, node, other, weight)
                    if costs.directed:
                        _offer(forest, other, node, weight)


@inline
def _offer(forest: _Forest, node: int, other: int, weight: int) -> None:
    group = forest.groups[node]
    if weight < forest.lightest[group]:
        forest.lightest[group] = weight
        forest.chosen[group, 0], forest.chosen[group, 1] = node, other
