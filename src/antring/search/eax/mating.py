"""Improving tour A with edges of tour B.

Each AB-cycle makes one child: A with the cycle's A-edges exchanged for its B-edges, and any
subtours joined. Of each brood, the child that gains most for the diversity it costs replaces A.
A mating raises as many broods as it has cycles for, so that large problems need few generations.
"""

from typing import NamedTuple

import numpy as np

from antring.arrays import Cities, Ints, signed, unsigned
from antring.jit import claim, inline, kernel
from antring.search.eax.ab_cycles import Cycles, find_cycles, new_cycles
from antring.search.eax.child import (
    ADDED,
    Child,
    Parent,
    adopt,
    discard,
    edit,
    has_edge,
    is_parents,
    mark_smallest,
    new_child,
    trace,
)
from antring.search.eax.merging import NO_MERGE, merge_smallest
from antring.search.eax.population import CHAMPION, Population, edge_count, member
from antring.search.eax.skew import Skew, accumulate, skew_gain
from antring.search.guide import Guide, penalised
from antring.search.randomness import Stream, below, branch

_BROOD = 30


class Stage(NamedTuple):
    """How a child's subtours are joined."""

    most_joins: int
    """By at most this many more AB-cycles, which lets distant changes be made together."""
    most_subtours: int
    """And then by merging, unless more than this many are left: such a child seldom gains."""


LOCAL, GLOBAL = Stage(0, 15), Stage(4, 3)


class Nursery(NamedTuple):
    """The working memory of one worker."""

    cycles: Cycles
    child: Child
    turns: Cities
    stream: Stream
    skew_along: Ints


class Matings(NamedTuple):
    stage: Stage
    pairs: Ints
    """Rows of A, B and a seed. No A may be in another row, so workers never meet."""
    claimed: Ints
    """How many pairs the workers have taken."""
    logs: Cities
    """For each pair, the edits that A kept."""
    log_sizes: Ints


def new_nursery(size: int) -> Nursery:
    turns, stream = np.empty(size, np.uint32), np.zeros(1, np.uint64)
    return Nursery(new_cycles(size), new_child(size), turns, stream, np.empty(size + 1, np.int64))


def new_matings(stage: Stage, pairs: int, size: int) -> Matings:
    return Matings(
        stage,
        np.empty((pairs, 3), np.int64),
        np.zeros(1, np.int64),
        np.empty((pairs, min(4 * size, 2**14), 3), np.uint32),
        np.zeros(pairs, np.int64),
    )


@kernel
def mate(
    guide: Guide, population: Population, matings: Matings, nursery: Nursery, end: int
) -> None:
    """Mate unclaimed pairs up to row `end`. The edge counts are read but not changed."""
    while True:
        pair = claim(matings.claimed)
        if pair >= end:
            return
        a, b, seed = matings.pairs[pair, 0], matings.pairs[pair, 1], matings.pairs[pair, 2]
        nursery.stream[0] = branch(np.uint64(seed), a)
        parent, turns, logged = member(population, a), nursery.turns, 0
        count = find_cycles(parent.links, population.links[b], nursery.cycles, nursery.stream)
        for number in range(count):
            drawn = below(nursery.stream, number + 1)
            turns[number] = turns[drawn]
            turns[drawn] = number
        # The champion takes every gain at once. With one cycle, another A would only become B.
        broods = count if a == CHAMPION else (count + _BROOD - 2) // _BROOD
        for brood in range(broods):
            if len(population.skew.table):
                accumulate(population.skew.table, parent, nursery.skew_along)
            numbers = turns[brood * count // broods : (brood + 1) * count // broods]
            log = matings.logs[pair, logged:]
            gain, edits = _best_child(guide, population, matings.stage, nursery, a, numbers, log)
            if gain > 0:
                adopt(parent, nursery.child, log[:edits])
                population.lengths[a] -= gain
                logged += 0 if a == CHAMPION else edits
        matings.log_sizes[pair] = logged


@inline
def _best_child(
    guide: Guide,
    population: Population,
    stage: Stage,
    nursery: Nursery,
    a: int,
    numbers: Cities,
    log: Cities,
) -> tuple[int, int]:
    """Write the edits of the brood's best child to the log. Return its gain and their number."""
    parent, child, best_score, best = member(population, a), nursery.child, 0.0, (0, 0)
    for number in numbers:
        if not _applies(parent.links, nursery.cycles, signed(number)):
            continue
        gain = _make_child(guide, parent, stage, nursery, signed(number), population.skew)
        edits = child.edits[: child.tally[0]["edits"]]
        if gain > 0 and len(edits) <= len(log):
            loss = 1.0 if a == CHAMPION else _entropy_loss(population, parent, edits)
            score = gain / max(loss, 1e-9)
            if score > best_score:
                best_score, best = score, (gain, len(edits))
                for row in range(len(edits)):
                    for column in range(3):
                        log[row, column] = edits[row, column]
        discard(parent, child)
    return best


@inline
def _make_child(
    guide: Guide, parent: Parent, stage: Stage, nursery: Nursery, number: int, skew: Skew
) -> int:
    """Make the child of an AB-cycle, and return its gain: 0 or less if it is no use.

    A merge seldom gains, so each must be paid for from the gain so far.
    """
    child, joins = nursery.child, signed(below(nursery.stream, stage.most_joins + 1))
    cycles, gain, subtours = nursery.cycles, skew.leeway, 0
    while subtours != 1:
        if number >= 0:
            nodes = cycles.nodes[cycles.starts[number] : cycles.starts[number + 1]]
            gain += _gain_of(guide, nodes)
            if gain <= 0 and joins == 0:
                return 0
            _apply(parent, child, nodes)
        else:
            extra = merge_smallest(guide, parent, child, gain)
            if extra == NO_MERGE:
                return 0
            gain -= extra
            if subtours == 2 and not len(skew.table):
                break  # only the skew needs the last tour traced
        subtours, joins = trace(parent, child), joins - 1
        may_join = number >= 0 and subtours > 1 and joins >= 0
        number = _joining_cycle(parent, nursery) if may_join else -1
        if number < 0 and (gain <= 0 or subtours > stage.most_subtours):
            return 0
    if len(skew.table):
        gain += skew_gain(skew.table, parent, child, nursery.skew_along) - skew.leeway
    return gain


@inline
def _applies(links: Cities, cycles: Cycles, number: int) -> bool:
    """Whether A, as changed so far, has the cycle's A-edges and none of its B-edges."""
    nodes = cycles.nodes[cycles.starts[number] : cycles.starts[number + 1]]
    previous = nodes[-1]
    for step, node in enumerate(nodes):
        if has_edge(links, previous, node) != step & 1:
            return False
        previous = node
    return True


@inline
def _gain_of(guide: Guide, nodes: Cities) -> int:
    """What an AB-cycle's edges of A cost, less its edges of B."""
    gain, previous = 0, nodes[-1]
    for step, node in enumerate(nodes):
        gain, previous = gain + penalised(guide, previous, node) * (1 if step & 1 else -1), node
    return gain


@inline
def _apply(parent: Parent, child: Child, nodes: Cities) -> None:
    for kind in range(2):  # REMOVED, then ADDED
        for step in range(kind, len(nodes), 2):
            a, b = nodes[unsigned(step)], nodes[unsigned(0 if step + 1 == len(nodes) else step + 1)]
            edit(parent, child, a, b, kind)


@inline
def _joining_cycle(parent: Parent, nursery: Nursery) -> int:
    """A random AB-cycle that leads out of the child's smallest subtour, or -1."""
    child, cycles, found, chosen = nursery.child, nursery.cycles, 0, -1
    mark_smallest(parent, child, True)
    for number in range(cycles.found[0]):
        nodes, inside = cycles.nodes[cycles.starts[number] : cycles.starts[number + 1]], 0
        for node in nodes:
            inside += child.inside[parent.position[node]]
        if 0 < inside < len(nodes) and _applies(parent.links, cycles, number):
            found += 1
            if below(nursery.stream, found) == 0:
                chosen = number
    mark_smallest(parent, child, False)
    return chosen


@inline
def _entropy_loss(population: Population, parent: Parent, edits: Cities) -> float:
    loss = 0.0
    for row in edits:
        a, b, added = row[0], row[1], row[2] == ADDED
        # An edge that was added and removed again, or the reverse, changes nothing.
        if has_edge(parent.links, a, b) == added and is_parents(parent, a, b) != added:
            count = edge_count(population, a, b)
            count = count if added else max(count, 1)
            loss += population.entropy[count] - population.entropy[count + (1 if added else -1)]
    return loss
