"""A table with one edge a row: from, to and cost."""

import unicodedata
from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace
from itertools import count, islice
from typing import TYPE_CHECKING

import numpy as np

from antring.arrays import Ints
from antring.errors import InputError
from antring.formats import columns
from antring.formats.cells import as_text, shown, spelling
from antring.formats.numbers import is_number, read_columns, time_unit
from antring.formats.options import ReadOptions
from antring.formats.source import Source
from antring.formats.table import Table
from antring.problem import Problem

if TYPE_CHECKING:
    from antring.paths.graph import Edges


def is_edge_list(table: Table) -> bool:
    """By its header, or by two columns of names that have some in common."""
    if columns.coordinate_roles(table.header or (), ReadOptions()):
        return False
    if columns.names_roles(table.header or (), "origin", "destination"):
        return True
    tails, heads = (set(table.first_cells(column)) for column in (0, 1))
    return table.width == 3 and any(name and not is_number(name) for name in tails & heads)


def read_edges(table: Table, options: ReadOptions) -> Problem:
    from antring.graphs import cheapest_edges

    origin, destination, cost = _columns(table, options)
    # The quick way gives one column of text, and twice that is still far sooner than row by row.
    costs, tails = read_columns(table, [cost], origin, options.decimal)
    heads = read_columns(table, [cost], destination, options.decimal).ids
    numbers, ends = _nodes(tails or [], heads or [])
    if "" in numbers:
        row, end = np.argwhere(ends == numbers[""])[0].tolist()
        line = next(islice(table.rows(), row, None)).number
        raise InputError(f"{table.place(line, (origin, destination)[end])} is empty")
    nodes = tuple(numbers)
    graph = cheapest_edges(nodes, ends[:, 0], ends[:, 1], costs[:, 0])
    if not options.directed:
        graph = _both_ways(graph, nodes)
    stops = tuple(dict.fromkeys(_node(stop, numbers) for stop in options.stops or nodes))
    problem = Problem.from_graph(graph, stops=map(numbers.get, stops), revisit=options.revisit)
    reading = (
        f"{table.sheet.kind}; {'directed' if options.directed else 'two-way'} edges from "
        f"{table.title(origin)} to {table.title(destination)}, costs from {table.title(cost)}"
        f"{'; shortest paths between stops' if options.revisit else ''}"
    )
    network = problem.network and replace(problem.network, nodes=nodes)
    source = Source(reading, unit=time_unit(table.first_cells(cost)))
    return replace(problem, labels=stops, network=network, source=source)


def _columns(table: Table, options: ReadOptions) -> tuple[int, int, int]:
    filled = table.filled_columns
    named = columns.names_roles(table.header or (), "origin", "destination")
    by_shape = not table.header or (not named and is_edge_list(table))
    if len(filled) == 3 and by_shape and options.origin is options.destination is None:
        origin, destination = filled[:2]
    else:
        origin, destination = (columns.find(table, r, options) for r in ("origin", "destination"))
    others = [column for column in filled if column not in (origin, destination)]
    only_one = len(others) == 1 and options.cost is None
    return origin, destination, others[0] if only_one else columns.find(table, "cost", options)


def _nodes(tails: list[str], heads: list[str]) -> tuple[dict[str, int], Ints]:
    """A number for each name, in order of appearance, and the two numbers of each edge."""
    names = tails + heads
    names[::2], names[1::2] = tails, heads
    numbers, ends = _number_in_turn(names)
    if not all(map(str.isascii, numbers)):
        numbers, tidied = _number_in_turn([_tidied(name) for name in numbers])
        ends = tidied[ends]
    return numbers, ends.reshape(-1, 2)


def _number_in_turn(names: list[str]) -> tuple[dict[str, int], Ints]:
    numbers: defaultdict[str, int] = defaultdict(count().__next__)
    return numbers, np.fromiter(map(numbers.__getitem__, names), np.int64, len(names))


def _tidied(name: str) -> str:
    return name if name.isascii() else " ".join(unicodedata.normalize("NFC", name).split())


def _node(stop: str, nodes: Collection[str]) -> str:
    """The node of that name or, failing that, the one that is spelled like it."""
    if (name := as_text(stop)) in nodes:
        return name
    alike = [node for node in nodes if spelling(node) == spelling(name)]
    if len(alike) != 1:
        raise InputError(f"no edge has the stop {shown(name)}")
    return alike[0]


def _both_ways(graph: "Edges", nodes: tuple[str, ...]) -> "Edges":
    from antring.graphs import cheapest_edges

    given = graph.tocoo()
    ends = np.array(given.coords, np.int64)
    tails, heads = ends.ravel(), ends[::-1].ravel()
    costs = np.tile(given.data, 2)
    both = cheapest_edges(nodes, tails, heads, costs)
    if both.nnz < len(costs):  # some are listed both ways
        lowest, highest = both.tocoo(), -cheapest_edges(nodes, tails, heads, -costs).data
        if (differs := lowest.data != highest).any():
            edge = differs.argmax()
            raise InputError(
                f"between {shown(nodes[lowest.col[edge]])} and {shown(nodes[lowest.row[edge]])} "
                f"the cost is {lowest.data[edge]:g} one way and {highest[edge]:g} the other; "
                "add --directed"
            )
    return both
