"""The lengths between all stops at once, by multifrontal elimination with min for + and + for ×.

A node can be taken out of a graph if each way through it becomes an edge:

    cost[i, j] = min(cost[i, j], cost[i, pivot] + cost[pivot, j])

Each front does that in a dense table, and leaves the costs among its rim on a stack for its parent.
In the end only the copies of the stops are left, and the costs among them are the answer.
"""

from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from antring.arrays import NO_CITY, Cities, Floats, Ints, signed
from antring.jit import inline, kernel
from antring.paths.fronts import Fronts, find_fronts, rim_size
from antring.paths.graph import Graph, edges_from, new_graph

WORK_A_CELL = 10
"""Filling a cell of a table takes as long as so many updates."""
WORK_A_SLICE = 2**28
CELLS_AN_EDGE, CELLS_A_LENGTH, MOST_CELLS_FOR_LENGTHS = 32, 4, 2**28

_index: Any = np.uint64  # like `unsigned`, but so wide that a loop over it can be vectorised


class _Tables(NamedTuple):
    out: Graph
    back: Graph
    symmetric: bool
    """If so, the costs below a table's diagonal are neither read nor kept up."""
    table: Floats
    """The costs among the members of the current front, row by row."""
    places: Cities
    """Each member's row and column in the table. An eliminated node has NO_CITY."""
    stack: Floats
    offsets: Ints
    """Where on the stack each front leaves its costs."""


def lengths_between(out: Graph, back: Graph | None, stops: Ints, most_work: int) -> Floats | None:
    """The lengths, or None if they need too much work or memory.

    `back` is the graph reversed. With none it is symmetric, and of the two lengths between a pair
    of stops only the lesser is right.
    """
    fronts = find_fronts(out if back is None else _both_ways(out), stops, most_work // 2)
    if fronts is None:
        return None
    sizes, rims = np.diff(fronts.starts), fronts.starts[1:] - fronts.rims
    roots = np.delete(np.arange(len(sizes)), fronts.children[: fronts.child_starts[-1]])
    order, offsets, waiting = np.empty((3, len(sizes)), np.int64)
    _lay_out(fronts, roots, order, offsets, waiting)
    cells = sizes.max() ** 2, (offsets + rims**2).max()
    work = _work(sizes.astype(float), rims.astype(float)) / (2 if back is None else 1)
    if work > most_work or sum(cells) > _most_cells(out, len(stops)):
        return None
    places = np.empty(2 * len(fronts.copies) + len(stops), np.uint32)
    table, stack = map(np.empty, cells)
    tables = _Tables(
        out, out if back is None else back, back is None, table, places, stack, offsets
    )
    turn = done = 0
    while turn < len(order):
        turn, done = _advance(fronts, tables, order, turn, done, WORK_A_SLICE)
    return _lengths(fronts, tables, roots[rims[roots] > 0], len(stops))


def _both_ways(graph: Graph) -> Graph:
    size = len(graph.starts) - 1
    links = sparse.csr_array((np.ones(len(graph.heads)), graph.heads, graph.starts), (size, size))
    return new_graph(links + links.T)


def _work(sizes: Floats, rims: Floats) -> float:
    return (WORK_A_CELL * sizes * sizes + (sizes * sizes * sizes - rims * rims * rims) / 3).sum()


def _most_cells(graph: Graph, stops: int) -> int:
    """The memory that the tables may take: in proportion to the graph and to the answer."""
    for_lengths = min(CELLS_A_LENGTH * stops**2, MOST_CELLS_FOR_LENGTHS)
    return CELLS_AN_EDGE * (len(graph.starts) + len(graph.heads)) + for_lengths


def _lengths(fronts: Fronts, tables: _Tables, roots: Ints, count: int) -> Floats:
    """From what is left on the stack: a table for each piece of the graph that has stops."""
    lengths = np.full((count, count), np.inf)
    for root in roots:
        copies = fronts.members[fronts.rims[root] : fronts.starts[root + 1]]
        stops = copies.astype(np.int64) - 2 * len(fronts.copies)
        rows = tables.stack[tables.offsets[root] :][: len(stops) ** 2].reshape(len(stops), -1)
        for stop, row in zip(stops, rows):
            lengths[stop][stops] = row
    np.fill_diagonal(lengths, 0)
    return lengths


@kernel
def _lay_out(fronts: Fronts, roots: Ints, order: Ints, offsets: Ints, waiting: Ints) -> None:
    """Order the fronts depth first, so that each finds its children on top of the stack."""
    top = offset = 0
    for root in roots:
        waiting[top], offsets[root] = root, offset
        top, offset = top + 1, offset + rim_size(fronts, root) * rim_size(fronts, root)
    for turn in range(len(order) - 1, -1, -1):
        top -= 1
        front = order[turn] = waiting[top]
        offset = offsets[front]
        for place in range(fronts.child_starts[front], fronts.child_starts[front + 1]):
            child = signed(fronts.children[place])
            waiting[top], offsets[child] = child, offset
            top, offset = top + 1, offset + rim_size(fronts, child) * rim_size(fronts, child)


@kernel
def _advance(
    fronts: Fronts, tables: _Tables, order: Ints, turn: int, done: int, work: int
) -> tuple[int, int]:
    """Do so much work, from the front of this turn on. `done` counts its eliminated pivots."""
    while turn < len(order) and work > 0:
        front = order[turn]
        size = fronts.starts[front + 1] - fronts.starts[front]
        pivots = fronts.rims[front] - fronts.starts[front]
        if done == 0:
            _fill(fronts, tables, front, size)
        low, done = done, min(done + 4, pivots)
        _join_pivots(tables, size, low, done)
        _go_through_pivots(tables, size, low, done)
        if done == pivots:
            _push_rim(tables, size, pivots, tables.offsets[front])
            turn, done = turn + 1, 0
        work -= WORK_A_CELL * (size * size + 100)
    return turn, done


@inline
def _fill(fronts: Fronts, tables: _Tables, front: int, size: int) -> None:
    """Set up the table from the pivots' own edges and from what the children left."""
    first, rim = fronts.starts[front], fronts.rims[front]
    for cell in range(size * size):
        tables.table[cell] = np.inf
    for place in range(size):
        tables.places[fronts.members[_index(first + place)]] = place
    for place in range(rim - first):
        pivot = fronts.members[_index(first + place)]
        _enter_edges(fronts, tables, tables.out, pivot, place * size, signed(1))
        if not tables.symmetric:
            _enter_edges(fronts, tables, tables.back, pivot, place, size)
    for place in range(fronts.child_starts[front], fronts.child_starts[front + 1]):
        _enter_child(fronts, tables, signed(fronts.children[place]), size)
    for place in range(first, rim):
        tables.places[fronts.members[_index(place)]] = NO_CITY


@inline
def _enter_edges(
    fronts: Fronts, tables: _Tables, graph: Graph, pivot: int, start: int, step: int
) -> None:
    """Into the pivot's row or column, whose cells lie `step` apart from `start` on."""
    for edge in edges_from(graph, pivot):
        place = tables.places[graph.heads[edge]]
        if place != NO_CITY:
            tables.table[_index(start + step * place)] = graph.costs[edge]
    if fronts.copies[pivot]:
        tables.table[_index(start + step * tables.places[fronts.copies[pivot]])] = 0.0


@inline
def _enter_child(fronts: Fronts, tables: _Tables, child: int, size: int) -> None:
    rim, count, offset = fronts.rims[child], rim_size(fronts, child), tables.offsets[child]
    for i in range(count):
        row = signed(tables.places[fronts.members[_index(rim + i)]])
        for j in range(i + 1 if tables.symmetric else 0, count):
            cell = _cell(tables, size, row, signed(tables.places[fronts.members[_index(rim + j)]]))
            cost = tables.stack[_index(offset + i * count + j)]
            tables.table[cell] = _lesser(tables.table[cell], cost)


@inline
def _join_pivots(tables: _Tables, size: int, low: int, high: int) -> None:
    """Let the ways from the pivots `low` to `high - 1` pass through one another."""
    table = tables.table
    for pivot in range(low, high):
        for row in range((pivot + 1) if tables.symmetric else low, high):
            if row != pivot:
                cost = table[_cell(tables, size, row, pivot)]
                for column in range(low, size):
                    cell = _index(row * size + column)
                    table[cell] = _lesser(table[cell], cost + table[_index(pivot * size + column)])


@inline
def _go_through_pivots(tables: _Tables, size: int, low: int, high: int) -> None:
    """Update the later rows for up to four pivots at once, which spares loads and stores."""
    table, a, b, c, d = tables.table, low, min(low + 1, high - 1), max(low, high - 2), high - 1
    for row in range(high, size):
        to_a, to_b = table[_cell(tables, size, row, a)], table[_cell(tables, size, row, b)]
        to_c, to_d = table[_cell(tables, size, row, c)], table[_cell(tables, size, row, d)]
        for column in range(row + 1 if tables.symmetric else high, size):
            cell = _index(row * size + column)
            # The old cost is compared first. Were it last, LLVM would make a slow masked store.
            cost = _lesser(table[cell], to_a + table[_index(a * size + column)])
            cost = _lesser(cost, to_b + table[_index(b * size + column)])
            cost = _lesser(cost, to_c + table[_index(c * size + column)])
            table[cell] = _lesser(cost, to_d + table[_index(d * size + column)])


@inline
def _push_rim(tables: _Tables, size: int, pivots: int, offset: int) -> None:
    count = size - pivots
    for i in range(count):
        start = (pivots + i) * size + pivots
        for j in range(count):
            tables.stack[_index(offset + i * count + j)] = tables.table[_index(start + j)]


@inline
def _cell(tables: _Tables, size: int, row: int, column: int) -> int:
    top = min(row, column) if tables.symmetric else row
    return _index(top * size + (row + column - top))


@inline
def _lesser(a: float, b: float) -> float:
    """One vector instruction, where `min` must also look out for NaN."""
    return a if a < b else b
