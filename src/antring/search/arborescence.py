"""The directed form of the 1-tree (Edmonds, 1967; Tarjan, 1977).

Every city but the last chooses one arc out, so that all lead to one sink. The last city has one
arc in, from the sink, and one out. A group of cities pays for its cheapest arc out, and groups
whose choices form a loop become one group.

What a city's groups have paid is the best penalty for leaving it. So an ascent has only the
penalties for arriving to find, and needs no more rounds than it does for symmetric costs.
"""

from typing import NamedTuple

import numpy as np

from antring.arrays import NO_CITY, Cities, Flags, Floats, unsigned
from antring.jit import inline, inner
from antring.search.disjoint_sets import find_leader
from antring.search.one_tree import Graph


class Arcs(NamedTuple):
    """The arcs out of city a, those to the last city apart, are `starts[a]` to `starts[a + 1]`."""

    starts: Cities
    heads: Cities
    costs: Floats
    to_last: Floats
    most_penalty: float
    """Without this limit, a chain of missing arcs could make a tour's length overflow."""


class Arborescence(NamedTuple):
    """Arrays over groups have the cities first, and each group before its parent."""

    excess: Floats
    """Each city's arcs in, less one."""
    cheapest: Cities
    """Each city's cheapest arc out of its group, when last looked for."""
    keys: Floats
    """A group's cities form a skew heap, by the unpaid weight of that arc less their parent's."""
    children: Cities
    top: Cities
    leaders: Cities
    parent: Cities
    paid: Floats
    tail: Cities
    arc: Cities
    """The arc that a group chose, from its city `tail`."""
    opened: Flags


def arcs_of(graph: Graph, size: int, missing: int) -> Arcs:
    """The arcs between `size` cities in a graph of their nodes. A fixed arc is free."""
    a, b = graph.ends[:, 0], graph.ends[:, 1]
    leaving = np.where(a & 1, a, b)
    tails, heads = leaving >> 1, (a ^ b ^ leaving) >> 1
    costs, is_to_last = np.maximum(graph.costs, 0), heads == size - 1
    to_last = np.full(size, np.inf)
    to_last[tails[is_to_last]] = costs[is_to_last]
    kept = np.flatnonzero((tails != heads) & ~is_to_last)
    kept = kept[tails[kept].argsort(kind="stable")]
    starts = tails[kept].searchsorted(np.arange(size + 1, dtype=np.uint32)).astype(np.uint32)
    return Arcs(starts, heads[kept], costs[kept], to_last, float(missing))


def new_arborescence(size: int) -> Arborescence:
    return Arborescence(
        np.zeros(size),
        np.empty(size, np.uint32),
        np.empty(size),
        np.empty((size, 2), np.uint32),
        np.empty(2 * size, np.uint32),
        np.empty(2 * size, np.uint32),
        np.empty(2 * size, np.uint32),
        np.empty(2 * size),
        np.empty(2 * size, np.uint32),
        np.empty(2 * size, np.uint32),
        np.empty(2 * size, bool),
    )


@inline
def span_directed(arcs: Arcs, penalties: Floats, tree: Arborescence) -> float:
    """Build the tree under the penalties for arriving, set the others, and return its bound."""
    last = len(tree.excess) - 1
    for group in range(len(tree.leaders)):
        tree.leaders[group] = group
        tree.top[group], tree.arc[group], tree.opened[group] = NO_CITY, NO_CITY, False
    for city in range(last + 1):
        tree.keys[city] = _choose(arcs, penalties, tree, unsigned(city), unsigned(city))
        tree.children[city, 0], tree.children[city, 1] = NO_CITY, NO_CITY
        tree.top[city], tree.excess[city] = city, -1
    tree.arc[last], tree.tail[last], tree.paid[last] = tree.cheapest[last], last, tree.keys[last]
    whole = _contract(arcs, penalties, tree)
    tree.paid[whole] = 0.0
    for group in range(whole - 1, -1, -1):
        if group != last:
            tree.paid[group] += tree.paid[tree.parent[group]]
    sink = 0
    for city in range(last):
        if arcs.to_last[city] - tree.paid[city] < arcs.to_last[sink] - tree.paid[sink]:
            sink = city
    total = _expand(arcs, tree, whole, sink)
    _set_penalties(arcs, penalties, tree, sink)
    for city in range(last):
        total += penalties[2 * city] * tree.excess[city]
    return total


@inline
def _contract(arcs: Arcs, penalties: Floats, tree: Arborescence) -> int:
    """Follow cheapest arcs and merge each loop, until one group is left. Return that group."""
    group, newest = unsigned(0), len(tree.excess) - 1
    while True:
        city = _cheapest_leaver(arcs, penalties, tree, group)
        if city == NO_CITY:
            return group
        tree.tail[group], tree.arc[group] = city, tree.cheapest[city]
        tree.paid[group], tree.keys[city] = tree.keys[city], 0.0
        group = find_leader(tree.leaders, arcs.heads[tree.arc[group]])
        if tree.arc[group] != NO_CITY:
            newest += 1
            while group != newest:
                tree.top[newest] = _meld(tree, tree.top[newest], tree.top[group])
                tree.leaders[group] = tree.parent[group] = newest
                group = find_leader(tree.leaders, arcs.heads[tree.arc[group]])


@inline
def _cheapest_leaver(arcs: Arcs, penalties: Floats, tree: Arborescence, group: int) -> int:
    """The city with the group's cheapest arc out, or NO_CITY."""
    city = tree.top[group]
    while city != NO_CITY:
        stale = tree.cheapest[city]
        if find_leader(tree.leaders, arcs.heads[stale]) != group:
            break
        for child in tree.children[city]:
            if child != NO_CITY:
                tree.keys[child] += tree.keys[city]
        rest = _meld(tree, tree.children[city, 0], tree.children[city, 1])
        tree.children[city, 0], tree.children[city, 1] = NO_CITY, NO_CITY
        rise = _choose(arcs, penalties, tree, city, group) - _weight(arcs, penalties, stale)
        tree.keys[city] += rise
        city = rest if rise == np.inf else _meld(tree, rest, city)
    tree.top[group] = city
    return city


@inline
def _weight(arcs: Arcs, penalties: Floats, arc: int) -> float:
    return arcs.costs[arc] + penalties[unsigned(2 * arcs.heads[arc])]


@inline
def _choose(arcs: Arcs, penalties: Floats, tree: Arborescence, city: int, group: int) -> float:
    """Note the city's cheapest arc out of its group, and return its weight: `inf` if none."""
    least = np.inf
    for number in range(arcs.starts[city], arcs.starts[city + 1]):
        arc = unsigned(number)
        weight = _weight(arcs, penalties, arc)
        if weight < least and find_leader(tree.leaders, arcs.heads[arc]) != group:
            least, tree.cheapest[city] = weight, arc
    return least


@inner
def _meld(tree: Arborescence, a: int, b: int) -> int:
    """Make two heaps one, and return its top."""
    if a == NO_CITY or b == NO_CITY:
        return min(a, b)
    keys, children = tree.keys, tree.children
    if keys[b] < keys[a]:
        a, b = b, a
    top = a
    while b != NO_CITY:
        keys[b] -= keys[a]
        below = children[a, 1]
        if below == NO_CITY or keys[b] < keys[below]:
            below, b = b, below
        children[a, 0], children[a, 1], a = below, children[a, 0], below
    return top


@inline
def _expand(arcs: Arcs, tree: Arborescence, whole: int, sink: int) -> float:
    """Keep each group's arc unless an arc of a larger one leaves from inside. Return their cost."""
    total = arcs.to_last[sink]
    tree.excess[-1], tree.tail[whole] = 0, sink
    for group in range(whole, -1, -1):
        if tree.opened[group]:
            continue
        if group != whole:
            total += arcs.costs[tree.arc[group]]
            tree.excess[arcs.heads[tree.arc[group]]] += 1
        inside = tree.tail[group]
        while inside != group:
            tree.opened[inside], inside = True, tree.parent[inside]
    return total


@inline
def _set_penalties(arcs: Arcs, penalties: Floats, tree: Arborescence, sink: int) -> None:
    """Set them so that the lightest arc weighs zero, and the last city is no junction.

    The arc by which a city first joins a group weighs `deepest` less what that group and all
    larger ones have paid. The last city's arc out gets the mean of those weights.
    """
    last, most, deepest, mean = len(tree.excess) - 1, arcs.most_penalty, 0.0, 0.0
    for city in range(last):
        shared = tree.paid[tree.parent[city]]
        deepest, mean = max(deepest, shared), mean + shared / last
    tree.paid[last] += mean
    for city in range(last + 1):
        penalties[2 * city + 1] = min(max(deepest - tree.paid[city], -most), most)
    arriving = deepest - arcs.to_last[sink] - penalties[2 * sink + 1]
    penalties[2 * last] = min(max(arriving, -most), most)
