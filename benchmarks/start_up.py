"""Start-up: the first run of each method, the warm command, and a small solve in a loop."""

import os
import subprocess
import sys
import tempfile
import time
import timeit
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
from common import print_table

import antring

METHODS = ("auto", "aco", "som")
REPEATS = 5
TSPLIB_HEADER = "TYPE : TSP\nDIMENSION : 50\nEDGE_WEIGHT_TYPE : EUC_2D\nNODE_COORD_SECTION"
BARE_SCRIPT = """
import numba, scipy.spatial

@numba.njit(cache=True)
def kernel(x):
    return x + 1

kernel(1)
"""

Rows = Iterator[tuple[object, ...]]


def write_inputs(folder: Path) -> None:
    (folder / "bare.py").write_text(BARE_SCRIPT)
    rows = np.column_stack([np.arange(1, 51), np.random.default_rng(0).uniform(0, 1000, (50, 2))])
    np.savetxt(folder / "50.csv", rows, "%d,%.3f,%.3f", header="id,x,y", comments="")
    np.save(folder / "120.npy", np.random.default_rng(0).uniform(0, 1000, (120, 2)))
    np.savetxt(folder / "50.tsp", rows, "%d %.3f %.3f", header=TSPLIB_HEADER, comments="")


def seconds_of(words: str, folder: Path, cache: str) -> float:
    """Run Python in the folder, with its compiled kernels in the subfolder `cache`."""
    command = [sys.executable, *words.split()]
    # Python may keep our bytecode, as an install has it, and as the libraries on both sides do.
    settings = {"NUMBA_CACHE_DIR": str(folder / cache), "PYTHONDONTWRITEBYTECODE": ""}
    environment = os.environ | settings
    began = time.perf_counter()
    subprocess.run(command, cwd=folder, env=environment, check=True, capture_output=True)
    return time.perf_counter() - began


def kernels_in(cache: Path) -> int:
    return len(list(cache.rglob("*.nbc")))


def first_runs(folder: Path) -> Rows:
    """Each in an empty cache. That of `warmup` then serves the warm runs."""
    yield "First run", "Seconds", "Kernels compiled"
    commands = {method: f"solve 50.csv --method {method}" for method in METHODS}
    # Fifty cities may need no crossover, and many more need no kicks. These need both.
    commands |= {"most": "solve 120.npy", "warm": "warmup"}
    for cache, words in commands.items():
        seconds = seconds_of(f"-m antring {words}", folder, cache)
        yield f"`{words}`", f"{seconds:.1f}", kernels_in(folder / cache)


def warm_runs(folder: Path) -> Rows:
    """The best time of each side, taken in turns."""
    yield "Warm run", "antring (s)", "Numba, SciPy and one kernel (s)", "Ratio", "Kernels compiled"
    others = (f"solve 50.csv --method {method}" for method in METHODS[1:])
    for words in ("solve 50.csv", "solve 50.tsp", *others, "--help"):
        before = kernels_in(folder / "warm")
        sides = (f"-m antring {words}", folder, "warm"), ("bare.py", folder, "bare")
        ours, bare = np.min([[seconds_of(*side) for side in sides] for _ in range(REPEATS)], axis=0)
        compiled = kernels_in(folder / "warm") - before
        yield f"`{words}`", f"{ours:.2f}", f"{bare:.2f}", f"{ours / bare:.2f}", compiled


def small_solves() -> Rows:
    """Each solve builds its own problem."""
    yield "10 cities in a loop", "Milliseconds a solve"
    maps = np.random.default_rng(0).random((200, 10, 2))

    def solve_all(method: str) -> None:
        for points in maps:
            antring.solve(antring.Problem.from_points(points), method)

    for method in METHODS:
        seconds = min(timeit.repeat(partial(solve_all, method), number=1, repeat=3))
        yield method, f"{1000 * seconds / len(maps):.2f}"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        write_inputs(folder := Path(temporary))
        for header, *rows in (first_runs(folder), warm_runs(folder), small_solves()):
            print_table(header, rows)
