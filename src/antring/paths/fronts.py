"""The order in which to eliminate a graph's nodes, by a loose form of multiple minimum degree.

Eliminating a node joins all its neighbours to one another. Those edges are never listed: a *front*
holds the nodes that go together, its *pivots*, and the *rim* of nodes that they leave joined. A
later front with a pivot on that rim takes the whole rim in, and the earlier front is its child.

Each round makes fronts whose rims are within a limit, none with a pivot on the rim of another, and
then the limit rises. So the fronts of a street map grow evenly, and hubs and highways come last.

A stop is eliminated like any node, but leaves a copy of itself on the rim for good.
"""

from typing import NamedTuple

import numpy as np

from antring.arrays import Cities, Ints, unsigned
from antring.jit import inline, kernel
from antring.paths.graph import Graph, edges_from

WORK_A_STEP = 40
"""A look at one edge or member here takes as long as so many updates in the elimination."""
MOST_STEPS_AN_EDGE = 40
"""Maps need a third of that. A graph that needs more has fronts too large to be of use."""
STEPS_A_SLICE = 2**22
SMALL_FRONT = 128
"""In a smaller front, only a member that was met twice is likely enough to be a pivot too."""


class Fronts(NamedTuple):
    """Children come before their parent."""

    starts: Ints
    """Where each front begins among `members`, and where the last ends."""
    rims: Ints
    """Where each front's pivots end and its rim begins."""
    members: Cities
    """In a graph of n nodes, 2n + k is the copy of stop k."""
    child_starts: Ints
    children: Cities
    copies: Cities
    """Of each node that is a stop, else 0."""


class _Parts(NamedTuple):
    """What is left of a graph of n nodes. Part n + k is front k."""

    merged: Cities
    """The front that took each part in, or a later one. Itself, if none has."""
    sizes: Cities
    """1 for a node, and for a front its rim."""
    due: Ints
    """The limit at which a node is next worth trying."""
    seen: Ints
    """A trial's number if it has met the part, and one more if it has met it again."""
    steps: Ints
    """One counter, which also numbers the trials."""


def find_fronts(graph: Graph, stops: Ints, most_work: int) -> Fronts | None:
    """The fronts of a graph whose edges all go both ways, unless they take too long to find."""
    size = len(graph.starts) - 1
    fronts, parts = _new_fronts(graph, stops), _new_parts(graph, stops)
    left, limit, count = np.arange(size, dtype=np.uint32), 2, 0
    usual_steps = MOST_STEPS_AN_EDGE * (size + len(graph.heads)) + len(stops) ** 2
    most_steps = min(most_work // WORK_A_STEP, usual_steps)
    while len(left):
        untried = left
        while len(untried):
            pause = min(parts.steps.item() + STEPS_A_SLICE, most_steps)
            tried, count = _try_each(graph, fronts, parts, untried, count, limit, pause)
            if not tried:
                return None
            untried = untried[tried:]
        left = left[parts.merged[left] == left]
        limit += _rise(limit, len(left), size)
    starts, child_starts = fronts.starts[: count + 1], fronts.child_starts[: count + 1]
    return fronts._replace(starts=starts, rims=fronts.rims[:count], child_starts=child_starts)


def _rise(limit: int, left: int, size: int) -> int:
    """A slow rise gives a better order, but rounds are dear while much of the graph is left."""
    if limit < 4:
        return 1  # dead ends, bends and forks go before any crossing
    return 1 + min(limit, size) // 6 + 8 * left // size


def _new_fronts(graph: Graph, stops: Ints) -> Fronts:
    size = len(graph.starts) - 1
    starts, rims, child_starts = (np.zeros(size + 1, np.int64) for _ in range(3))
    children, copies = np.zeros((2, size), np.uint32)
    copies[stops] = 2 * size + np.arange(len(stops))
    members = np.empty(8 * size + 4 * len(graph.heads) + 64 * len(stops), np.uint32)
    return Fronts(starts, rims, members, child_starts, children, copies)


def _new_parts(graph: Graph, stops: Ints) -> _Parts:
    size = len(graph.starts) - 1
    due, seen = (np.zeros(2 * size + len(stops), np.int64) for _ in range(2))
    due[:size] = np.diff(graph.starts)
    merged = np.arange(2 * size, dtype=np.uint32)
    return _Parts(merged, np.ones_like(merged), due, seen, np.zeros(1, np.int64))


@kernel
def _try_each(
    graph: Graph, fronts: Fronts, parts: _Parts, nodes: Cities, count: int, limit: int, pause: int
) -> tuple[int, int]:
    """Return how many nodes were tried before a pause or a lack of room, and the fronts' count."""
    for tried, node in enumerate(nodes):
        if parts.due[node] > limit or parts.merged[node] != node:
            continue
        room = len(fronts.members) - fronts.starts[count]
        if parts.steps[0] > pause or room <= len(parts.seen):
            return tried, count
        _draft(graph, fronts, parts, count, node)
        if rim_size(fronts, count) <= limit:
            _accept(fronts, parts, count, limit)
            count += 1
        else:
            for place in range(fronts.starts[count], fronts.rims[count]):
                parts.due[fronts.members[place]] = rim_size(fronts, count)
    return len(nodes), count


@inline
def _draft(graph: Graph, fronts: Fronts, parts: _Parts, front: int, node: int) -> None:
    """Make a front from this node, and from each of its members that adds little or nothing.

    If a large front could not grow by an eighth, each scrap beside it would need another as large.
    """
    parts.steps[0] += 2
    members, first, trial = fronts.members, fronts.starts[front], parts.steps[0]
    members[first], parts.seen[node] = node, trial
    fronts.child_starts[front + 1] = fronts.child_starts[front]
    place, rim, end, furthest = first, first, first + 1, first
    while place < end:
        member = members[unsigned(place)]
        if place == first or (
            member < len(fronts.copies)
            and (end - first >= SMALL_FRONT or parts.seen[member] > trial)
            and _adds_at_most(graph, parts, member, trial, max(furthest - end, 0) >> 2)
        ):
            members[unsigned(place)], members[unsigned(rim)] = members[unsigned(rim)], member
            rim, end = rim + 1, _add_neighbours(graph, fronts, parts, front, member, trial, end)
            if place == first:
                furthest = end + ((end - first) >> 3)
        place += 1
    fronts.rims[front], fronts.starts[front + 1] = rim, end
    parts.steps[0] += end - first


@inline
def _adds_at_most(graph: Graph, parts: _Parts, node: int, trial: int, spare: int) -> bool:
    for edge in edges_from(graph, node):
        part = _part_of(parts, graph.heads[edge])
        spare -= parts.sizes[part] * (parts.seen[part] < trial)
        if spare < 0:
            return False
    return True


@inline
def _add_neighbours(
    graph: Graph, fronts: Fronts, parts: _Parts, front: int, pivot: int, trial: int, end: int
) -> int:
    """Add what the pivot is joined to. Return the front's new end."""
    size, members = len(fronts.copies), fronts.members
    members[unsigned(end)] = fronts.copies[pivot]
    end += fronts.copies[pivot] != 0
    for edge in edges_from(graph, pivot):
        part = _part_of(parts, graph.heads[edge])
        if part < size:
            members[unsigned(end)] = part
            end += _is_new(parts, part, trial)
        elif _is_new(parts, part, trial):
            child = unsigned(part - size)
            fronts.children[fronts.child_starts[front + 1]] = child
            fronts.child_starts[front + 1] += 1
            for place in range(fronts.rims[child], fronts.starts[unsigned(child + 1)]):
                member = members[unsigned(end)] = members[unsigned(place)]
                end += _is_new(parts, member, trial)
    return end


@inline
def _is_new(parts: _Parts, part: int, trial: int) -> bool:
    again = parts.seen[part] >= trial
    parts.seen[part] = trial + again
    return not again


@inline
def _accept(fronts: Fronts, parts: _Parts, front: int, limit: int) -> None:
    size = len(fronts.copies)
    parts.sizes[size + front] = rim_size(fronts, front)
    for place in range(fronts.starts[front], fronts.rims[front]):
        parts.merged[fronts.members[unsigned(place)]] = size + front
    for place in range(fronts.rims[front], fronts.starts[front + 1]):
        parts.due[fronts.members[unsigned(place)]] = limit + 1
    for place in range(fronts.child_starts[front], fronts.child_starts[front + 1]):
        parts.merged[unsigned(size + fronts.children[unsigned(place)])] = size + front


@inline
def _part_of(parts: _Parts, node: int) -> int:
    """The node or, if it is eliminated, the front that now stands for it."""
    parts.steps[0] += 1
    merged = parts.merged
    part = merged[merged[node]]
    while merged[part] != part:
        merged[part] = merged[merged[part]]
        part = merged[part]
    merged[node] = part
    return part


@inline
def rim_size(fronts: Fronts, front: int) -> int:
    return fronts.starts[front + 1] - fronts.rims[front]
