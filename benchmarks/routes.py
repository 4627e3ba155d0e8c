"""Directed costs against LKH, small problems against the PyPI solvers, and the shapes of route."""

import math
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import fmean, median
from typing import Any

import numpy as np
from common import (
    INSTANCES,
    best_known,
    gap,
    installed,
    optima,
    path_of,
    print_table,
    run_parts,
    seconds_to,
)
from peers import run_lkh
from scipy.spatial.distance import cdist

import antring
from antring.warm_up import warm_up

# Up to so many cities: the seeds, and the seconds for each. Short runs are much a matter of luck.
RUNS = ((250, 41, 1), (1000, 3, 10), (math.inf, 1, 60))


def race_directed(name: str, problem: antring.Problem, folder: Path) -> list[Any]:
    """The median time at which LKH first has its last length, and at which we match that."""
    file, size = folder / "problem.atsp", len(problem)
    header = (
        f"TYPE: ATSP\nDIMENSION: {size}\nEDGE_WEIGHT_TYPE: EXPLICIT\n"
        "EDGE_WEIGHT_FORMAT: FULL_MATRIX\nEDGE_WEIGHT_SECTION"
    )
    np.savetxt(file, problem.matrix, "%d", header=header, comments="")
    known, runs = best_known(name) if name in optima() else -math.inf, []
    seeds, seconds = next(row[1:] for row in RUNS if size <= row[0])
    for seed in range(1, seeds + 1):
        log = run_lkh(file, f"SEED={seed}\nINITIAL_PERIOD=100", seconds, known)
        length = min(length for _, length in log)
        began = time.perf_counter()
        ours = antring.solve(file, target=length, time_limit=seconds, seed=seed, workers=1)
        took = time.perf_counter() - began if ours.length <= length else math.inf
        runs.append((length, seconds_to(log, length), took))
    length, theirs, ours = map(median, zip(*runs))
    default = antring.solve(problem, seed=1, workers=1)
    times = [f"{1e3 * took:.{int(took < 0.1)}f}" for took in (theirs, ours, default.seconds)]
    return [name, size, int(length), *times[:2], f"{ours / theirs:.2f}", default.length, times[2]]


def directed() -> None:
    if not installed("LKH"):
        return
    problems = {
        name: antring.read(path_of(name)) for name in optima() if ".atsp" in path_of(name).name
    }
    for file in sorted(INSTANCES.glob("user-files/ORTEC*")):
        problems[f"ORTEC {file.stem.split('-')[-2]}"] = antring.read(file)
    # Like road times: straight lines, each way lengthened by its own detour.
    random = np.random.default_rng(1)
    points = random.random((3000, 2)) * 1e4
    roads = np.rint(cdist(points, points) * random.uniform(1, 1.3, (3000, 3000)))
    problems["generated roads"] = antring.Problem.from_matrix(roads)
    problems["generated at random"] = antring.Problem.from_matrix(
        random.integers(1, 10**6, (3000, 3000))
    )
    warm_up()
    with tempfile.TemporaryDirectory() as folder:
        rows = [race_directed(name, problem, Path(folder)) for name, problem in problems.items()]
    print_table(
        [
            "Instance",
            "Cities",
            "LKH's length",
            "LKH (ms)",
            "antring (ms)",
            "Ratio",
            "Default length",
            "Default (ms)",
        ],
        rows,
    )


def bulk() -> None:
    import elkai
    import fast_tsp

    maps = np.random.default_rng(2027).random((1000, 100, 2))
    problems = [antring.Problem.from_points(points) for points in maps]

    def integers(points: Any, largest: int) -> list[list[int]]:
        costs = cdist(points, points)
        return np.rint(costs * largest / costs.max()).astype(int).tolist()

    solvers: dict[str, Callable[[], Any]] = {
        "antring": lambda: [r.tour for r in antring.solve_many(problems, seed=1, workers=1)],
        "elkai, one run": lambda: [
            elkai.DistanceMatrix(integers(points, 10**6)).solve_tsp(runs=1) for points in maps
        ],
    }
    for limit in (0.02, 0.04):
        solvers[f"fast-tsp, {limit} s"] = lambda limit=limit: [
            fast_tsp.find_tour(integers(points, 2**16 - 1), limit, max_threads=1) for points in maps
        ]
    antring.solve(problems[0])
    lengths, seconds = {}, {}
    for name, solver in solvers.items():
        began = time.perf_counter()
        tours = solver()
        seconds[name] = time.perf_counter() - began
        lengths[name] = np.array([problem.length(tour) for problem, tour in zip(problems, tours)])
    best = np.min(list(lengths.values()), axis=0)
    print_table(
        ["Solver", "Mean gap", "Misses in 1,000", "ms a problem"],
        [
            [
                name,
                f"{100 * fmean(found / best - 1):.5f}",
                (found > best + 1e-9).sum(),
                f"{seconds[name]:.1f}",
            ]
            for name, found in lengths.items()
        ],
    )


def pypi() -> None:
    """What a Python user could install instead, given the race's long budget."""
    import fast_tsp
    from ortools.constraint_solver import pywrapcp, routing_enums_pb2

    def or_tools(costs: list[list[int]], seconds: float) -> float:
        manager = pywrapcp.RoutingIndexManager(len(costs), 1, 0)
        routing = pywrapcp.RoutingModel(manager)
        routing.SetArcCostEvaluatorOfAllVehicles(routing.RegisterTransitMatrix(costs))
        settings = pywrapcp.DefaultRoutingSearchParameters()
        guided = routing_enums_pb2.LocalSearchMetaheuristic.GUIDED_LOCAL_SEARCH
        settings.local_search_metaheuristic = guided
        settings.time_limit.FromMilliseconds(int(1e3 * seconds))
        found = routing.SolveWithParameters(settings)
        return found.ObjectiveValue() if found else math.inf

    rows = []
    antring.solve(path_of("pr1002"), workers=1)
    for name in ("pr1002", "fl1577", "pcb3038"):
        problem = antring.read(path_of(name))
        seconds = 4e-3 * len(problem)
        costs = np.floor(cdist(problem.points, problem.points) + 0.5).astype(int).tolist()
        lengths = (
            or_tools(costs, seconds),
            problem.length(fast_tsp.find_tour(costs, seconds, max_threads=1)),
            antring.solve(problem, time_limit=seconds / 2, seed=1, workers=1).length,
        )
        rows.append([name, f"{seconds:.1f}", *(f"{gap(name, length):.3f}" for length in lengths)])
    print_table(["Instance", "Seconds", "OR-Tools", "fast-tsp", "antring, half the time"], rows)


def shapes() -> None:
    x, y = np.random.default_rng(1).random((2, 10_000))
    plane = antring.Problem.from_points(np.c_[x, y])
    globe = antring.Problem.from_latlon(np.degrees(np.arcsin(2 * y - 1)), 360 * x - 180)
    cases: dict[str, tuple[antring.Problem, dict[str, Any]]] = {
        "closed, planar": (plane, {}),
        "open": (plane, {"closed": False}),
        "fixed start": (plane, {"closed": False, "start": 0}),
        "both ends fixed": (plane, {"start": 0, "end": 1}),
        "a country, in degrees": (antring.Problem.from_latlon(45 + 8 * y, 12 * x), {}),
        "the globe": (globe, {}),
    }
    antring.solve(plane, time_limit=0.5)
    seconds = {
        name: antring.solve(problem, seed=1, workers=1, **shape).seconds
        for name, (problem, shape) in cases.items()
    }
    rows = [
        [name, f"{took:.1f}", f"{took / seconds['closed, planar']:.2f}"]
        for name, took in seconds.items()
    ]
    print_table(["10,000 cities", "Seconds", "Ratio"], rows)


PARTS = {"directed": directed, "bulk": bulk, "pypi": pypi, "shapes": shapes}

if __name__ == "__main__":
    run_parts(PARTS, __doc__)
