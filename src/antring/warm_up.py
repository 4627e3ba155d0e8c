"""Compiling every kernel now, by solving a small problem of each kind."""

import numpy as np
from scipy.sparse import csr_array, eye_array

from antring.bound import lower_bound
from antring.methods.colony.settings import VARIANTS, AntColony
from antring.methods.ring.settings import SOM
from antring.problem import Problem
from antring.solver import solve


def warm_up() -> None:
    """Fill the cache, so that no later run on this machine has to compile."""
    random = np.random.default_rng(0)
    points = random.random((10_000, 2))
    small, directed = Problem.from_points(points[:40]), random.integers(1, 99, (20, 20))
    roads = abs(points[:80, None] - points[:80]).sum(axis=2) * random.uniform(1, 1.2, (80, 80))
    sparse = np.where(random.random((20, 20)) < 0.8, np.inf, directed)
    sparse[np.arange(20), np.arange(-1, 19)] = 1
    for problem in (
        Problem.from_points(points[:5]),
        small,
        Problem.from_points(points[:300].repeat(2, axis=0)),
        Problem.from_matrix(directed),
        Problem.from_matrix(sparse),
        Problem.from_matrix(roads),
        Problem.from_graph(csr_array(sparse), revisit=True),
        Problem.from_matrix(random.integers(1, 10**6, (200, 200))),
    ):
        solve(problem, closed=False, start=0, seed=0)
        lower_bound(problem)
    Problem.from_graph(eye_array(10_000, k=1), stops=range(100), revisit=True)
    for problem in (small, Problem.from_matrix(directed)):
        for variant in VARIANTS:
            for searching in (False, True):
                colony = AntColony(variant=variant, local_search=searching)
                solve(problem, colony, iterations=3, seed=0)
    solve(small, SOM(neurons=80), iterations=10, seed=0)
    solve(Problem.from_points(points), "som", iterations=200_000, seed=0)
