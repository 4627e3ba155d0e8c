"""Shortest paths in a graph, by label correcting with a threshold.

Where Dijkstra's algorithm keeps a heap and expands the one nearest node, this expands a share of
the nearest at a time, in any order. Now and then a node must be expanded again, but the distances
end the same, and there is hardly a branch for the processor to guess wrongly.
"""

from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from antring.arrays import Cities, Flags, Floats, Ints, unsigned
from antring.budget import allowed_cores
from antring.errors import InputError
from antring.jit import inline, kernel
from antring.paths.graph import Graph, edges_from

FEWEST_NODES_FOR_THREADS = 2000
SAMPLES = 6
"""The threshold is the least of so many waiting nodes' distances. With fewer, a graph whose costs
differ widely has its nodes expanded many times over."""


class _Tree(NamedTuple):
    distance: Floats
    before: Cities
    """At k + 1, the node from which node k is reached."""
    waiting: Flags
    queue: Cities
    """The waiting nodes, in a circle whose size is a power of two and more than the nodes."""


def _new_tree(size: int) -> _Tree:
    before, queue = np.empty((2, 1 << size.bit_length()), np.uint32)
    return _Tree(np.full(size, np.inf), before, np.zeros(size, bool), queue)


def lengths_between(graph: Graph, stops: Ints) -> Floats:
    """The length of the way from each stop to each other, by one search a stop."""
    lengths, size = np.empty((len(stops), len(stops))), len(graph.starts) - 1

    def fill(row: int) -> None:
        tree = _new_tree(size)
        _search(graph, tree, stops.item(row), stops)
        lengths[row] = tree.distance[stops]

    with ThreadPoolExecutor(allowed_cores()) as threads:
        list((map if size < FEWEST_NODES_FOR_THREADS else threads.map)(fill, range(len(stops))))
    return lengths


def walk_through(graph: Graph, stops: list[int]) -> list[int]:
    """Every node on the way through these stops in turn."""
    tree, walk = _new_tree(len(graph.starts) - 1), stops[:1]
    for source, node in pairwise(stops):
        queued = _search(graph, tree, source, np.array([node]))
        if tree.distance[node] == np.inf:
            raise InputError("the route goes between two stops that no path joins")
        backwards = []
        while node != source:
            backwards.append(node)
            node = tree.before.item(node + 1)
        walk += reversed(backwards)
        # Most legs are short. Unless the queue went round, it lists all that there is to clear.
        touched = tree.queue[:queued] if queued < len(tree.queue) else slice(None)
        tree.distance[touched], tree.waiting[touched] = np.inf, False
    return walk


@kernel
def _search(graph: Graph, tree: _Tree, source: int, targets: Ints) -> int:
    """Grow the tree until it holds the targets. Return how often a node was queued."""
    tree.distance[source], tree.queue[0] = 0.0, source
    first, end, settled = 0, 1, 0
    while first < end and settled < len(targets):
        near_end, least = _bring_near_forward(tree, first, end)
        for place in range(first, near_end):
            end = _expand(graph, tree, tree.queue[_slot(tree, place)], end)
        first = near_end
        while settled < len(targets) and tree.distance[targets[settled]] <= least:
            settled += 1
    return end


@inline
def _bring_near_forward(tree: _Tree, first: int, end: int) -> tuple[int, float]:
    """Move the nodes within a threshold to the front. Return their end, and the least distance."""
    queue, threshold = tree.queue, np.inf
    for sample in range(SAMPLES):
        node = queue[_slot(tree, first + sample * (end - first) // SAMPLES)]
        threshold = min(threshold, tree.distance[node])
    near_end, least = first, threshold
    for place in range(first, end):
        here, front = _slot(tree, place), _slot(tree, near_end)
        distance = tree.distance[queue[here]]
        queue[here], queue[front] = queue[front], queue[here]
        near_end += distance <= threshold
        least = min(least, distance)
    return near_end, least


@inline
def _expand(graph: Graph, tree: _Tree, node: int, end: int) -> int:
    """Queue each neighbour that is nearer by way of this node. Return the queue's new end."""
    tree.waiting[node], distance = False, tree.distance[node]
    for edge in edges_from(graph, node):
        head, through = graph.heads[edge], distance + graph.costs[edge]
        known, waiting = tree.distance[head], tree.waiting[head]
        nearer = through < known
        tree.distance[head], tree.waiting[head] = min(through, known), waiting | nearer
        # What is not wanted is written too, where it does no harm.
        tree.before[unsigned(nearer * (head + 1))] = node
        tree.queue[_slot(tree, end)] = head
        end += nearer & (not waiting)
    return end


@inline
def _slot(tree: _Tree, place: int) -> int:
    return unsigned(place & (len(tree.queue) - 1))
