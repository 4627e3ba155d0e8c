import itertools

import numpy as np
import pytest
from search_cases import KINDS, all_costs, assert_consistent, edge_set, plain_cost, prepare

from antring.jit import kernel
from antring.search.greedy import build_tour, new_greedy
from antring.search.guide import usual_gap
from antring.search.kicks import Kicks, kick
from antring.search.lin_kernighan import improve, new_descent, wake_all
from antring.search.randomness import new_stream
from antring.search.tour import new_tour, settle, undo


def settled(guide, nodes, journal=0):
    tour = new_tour(len(nodes), journal)
    tour.order[:] = nodes
    return tour, settle(guide, tour)


def descend(guide, tour):
    descent = new_descent(len(tour.order))
    wake_all(descent)
    gain = improve(guide, tour, descent, 2**62)
    assert not descent.path.piece_at.any()
    return gain


@pytest.mark.parametrize("size", [6, 23, 450])
@pytest.mark.parametrize("kind", KINDS)
def test_greedy_descent_and_kicks_keep_a_legal_tour_and_count_their_gain(kind, size):
    _, nodes, ranking, guide = prepare(kind, size, seed=size)
    fixed = plain_cost(guide, nodes)[1]
    greedy, stream = new_greedy(len(nodes)), new_stream(1)
    build_tour(guide, ranking.neighbours, ranking.alphas, 2.0, stream, greedy, nodes)
    tour, cost = settled(guide, nodes, journal=50)
    assert plain_cost(guide, nodes) == (cost, fixed)
    gain = descend(guide, tour)
    assert gain >= 0
    assert plain_cost(guide, tour.order) == (cost - gain, fixed)
    gain += kick(guide, tour, new_descent(len(nodes), 5), stream, Kicks(30, len(nodes) // 3), 0)
    assert plain_cost(guide, tour.order) == (cost - gain, fixed)
    assert_consistent(tour.order, tour.position, tour.links)


@pytest.mark.parametrize("kind", ["directed", "roads"])
def test_hot_kicks_count_their_losses_and_end_at_a_new_best(kind):
    _, nodes, _, guide = prepare(kind, 60, 1)
    tour, best = settled(guide, nodes, journal=2000)
    cost = best = best - descend(guide, tour)
    descent, stream, gains = new_descent(len(nodes), 3), new_stream(1), []
    for _ in range(200):
        gains.append(kick(guide, tour, descent, stream, Kicks(1, 30, 2.0 * usual_gap(guide)), 0))
        cost -= gains[-1]
    assert plain_cost(guide, tour.order)[0] == cost
    assert min(gains) < 0
    endless = Kicks(2**62, 30, 2.0 * usual_gap(guide))
    assert kick(guide, tour, descent, stream, endless, cost - best - 1) >= cost - best


@pytest.mark.parametrize("seed", range(20))
def test_with_every_city_a_candidate_no_two_opt_move_is_left(seed):
    costs, nodes, _, guide = prepare("plane", 13, seed)
    tour, _ = settled(guide, np.random.default_rng(seed).permutation(nodes))
    while descend(guide, tour):
        pass
    table, order = all_costs(costs), tour.order
    for i, j in itertools.combinations(range(13), 2):
        a, b, c, d = order[i], order[i + 1], order[j], order[(j + 1) % 13]
        assert table[a, b] + table[c, d] <= table[a, c] + table[b, d]


def test_undo_restores_the_tour_unless_the_journal_overflowed():
    _, nodes, _, guide = prepare("plane", 60, 0)
    take_back = kernel(lambda guide, tour: undo(guide, tour))
    for journal, restored in ((10_000, True), (2, False)):
        tour, _ = settled(guide, nodes, journal)
        assert descend(guide, tour) > 0
        assert take_back(guide, tour) == restored
        assert (edge_set(tour.order) == edge_set(nodes)) == restored
