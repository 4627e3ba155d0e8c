"""The library in hard conditions: processes, threads, first runs and long loops."""

import gc
import multiprocessing
import os
import shutil
import subprocess
import sys
import threading
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import numpy as np
import pytest
from plain_routes import METHODS

import antring
from antring import Problem, solve, solve_many

every_method = pytest.mark.parametrize("method", METHODS)
POINTS = np.random.default_rng(0).random((300, 2))
PROBLEM = Problem.from_points(POINTS)


@every_method
def test_a_callback_that_raises_ends_the_run_cleanly(method):
    def fail(progress):
        if progress.iteration:
            raise LookupError("the user's own")

    before, threads = solve(PROBLEM, method, iterations=3, seed=1), set(threading.enumerate())
    with pytest.raises(LookupError, match="the user's own"):
        solve(PROBLEM, method, iterations=10**6, seed=1, workers=2, callback=fail)
    assert set(threading.enumerate()) <= threads  # those of earlier tests may end meanwhile
    assert solve(PROBLEM, method, iterations=3, seed=1).ids == before.ids


def test_threads_share_one_problem():
    def run(method):
        return solve(PROBLEM, method, iterations=3, seed=1, workers=2).ids

    with ThreadPoolExecutor(6) as threads:
        assert list(threads.map(run, METHODS * 2)) == list(map(run, METHODS)) * 2


@pytest.mark.parametrize("start", ["fork", "spawn"])
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_processes_give_the_same_routes(start):
    if start not in multiprocessing.get_all_start_methods():
        pytest.skip(f"this system cannot {start}")
    entries = [(PROBLEM, {"method": method}) for method in METHODS]
    here = list(solve_many(entries, iterations=3, seed=1, workers=2))
    with ProcessPoolExecutor(1, multiprocessing.get_context(start)) as processes:
        there = list(solve_many(entries, iterations=3, seed=1, executor=processes))
    assert [result.ids for result in there] == [result.ids for result in here]


# Compiles the same way as any method, but only two kernels, so that a cold run is short.
FIRST_RUN = """
import antring
from antring.budget import Report

class Quickest:
    name = "quickest"
    def search(self, task, budget):
        yield Report(0, task.quick_cycle())

print(antring.solve(antring.Problem.from_points([(0, 0), (6, 0), (0, 8)]), Quickest()).length)
"""


def first_runs(count, home, folder, script=FIRST_RUN):
    environment = {**os.environ, "HOME": str(home), "XDG_CACHE_HOME": str(home / "cache")}
    environment["NUMBA_CACHE_DIR"] = environment["XDG_CACHE_HOME"]
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    runs = [
        subprocess.Popen([sys.executable, "-c", script], env=environment, cwd=folder, **streams)
        for _ in range(count)
    ]
    return [run.communicate()[0] for run in runs]


def test_several_first_runs_at_once_leave_a_sound_cache(tmp_path):
    assert first_runs(2, tmp_path, tmp_path) == ["24.0\n"] * 2
    assert list(tmp_path.rglob("*.nbc"))
    assert first_runs(1, tmp_path, tmp_path) == ["24.0\n"]


def test_a_damaged_cache_is_compiled_again(tmp_path):
    first_runs(1, tmp_path, tmp_path)
    damaged = list(tmp_path.rglob("*.nbc"))
    for path in damaged:
        path.write_bytes(path.read_bytes()[:100])
    assert first_runs(1, tmp_path, tmp_path) == ["24.0\n"]
    assert min(path.stat().st_size for path in damaged) > 100


def test_a_first_run_with_no_room_for_its_cache(tmp_path):
    pytest.importorskip("resource")
    no_room = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))"
    assert first_runs(1, tmp_path, tmp_path, no_room + FIRST_RUN) == ["24.0\n"]
    assert not list(tmp_path.rglob("*.nbc"))


# Root can write whatever the permissions say, so the process refuses its own writes.
READ_ONLY = """
import os, sys
from antring.compiling import on_first_compile

def refuse_writes(event, arguments):
    if event == "os.mkdir" or (event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)):
        raise PermissionError

sys.addaudithook(refuse_writes)
os.access = lambda path, mode, **_: not mode & os.W_OK
on_first_compile(lambda: print("compiling"))
"""


def test_a_read_only_cache_serves_a_copy_of_the_install(tmp_path):
    assert first_runs(1, tmp_path, tmp_path, READ_ONLY + FIRST_RUN) == ["compiling\n24.0\n"]
    first_runs(1, tmp_path, tmp_path)
    # The working folder is first on the path, so the next run imports this copy, with new times.
    shutil.copytree(antring.__path__[0], tmp_path / "antring", copy_function=shutil.copy)
    assert first_runs(1, tmp_path, tmp_path, READ_ONLY + FIRST_RUN) == ["24.0\n"]


def test_warmup_refuses_a_cache_that_could_keep_nothing(tmp_path):
    warmup = "sys.argv[1:] = ['warmup']; from antring.cli import main; main()"
    [said] = first_runs(1, tmp_path, tmp_path, READ_ONLY + warmup)
    assert said.startswith(f"antring: nothing could be kept: {tmp_path / 'cache'} cannot be")


def test_a_home_that_cannot_be_written(tmp_path):
    (home := tmp_path / "home").touch()  # not even root can make a folder inside a file
    assert first_runs(1, home, tmp_path) == ["24.0\n"]
    assert list(tmp_path.iterdir()) == [home]


@pytest.mark.parametrize(
    ("method", "size", "count"), [("auto", 6, 10_000), *((method, 30, 200) for method in METHODS)]
)
def test_memory_stays_flat(method, size, count):
    def blocks_after_a_quarter():
        for seed in range(count // 4):
            solve(Problem.from_points(POINTS[:size]), method, iterations=2, seed=seed)
        getattr(sys, "_clear_internal_caches", sys._clear_type_cache)()
        gc.collect()
        return sys.getallocatedblocks()

    # Caches fill at first; a leak of even one object a solve would show in every quarter.
    assert np.diff([blocks_after_a_quarter() for _ in range(4)]).min() < 40
