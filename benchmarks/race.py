"""The race: the default solver against the native solvers, in half their time, on one core each."""

import argparse
import math
import time
from collections import defaultdict
from statistics import fmean

from common import Log, best_known, cities_of, gap, length_at, on_own_cores, path_of, print_table
from peers import available, run_peer

import antring

SHORT, LONG = 0.4e-3, 4e-3  # the peers' seconds a city
SUITE = "pr1002 fl1577 mu1979 dcb2086 pcb3038 C3k.0 nu3496 fnl4461 rl5915 xmc10150 fi10639 usa13509"
# Each group's instances, budgets and seeds.
GROUPS = {
    "suite": (SUITE.split(), (SHORT, LONG), 3),
    "untuned": (["zi929", "xit1083", "vm1084", "rl1323", "fl1400", "rl11849"], (SHORT, LONG), 1),
    "large": (["pla85900", "mona-lisa100K", "E100k.0"], (SHORT,), 1),
    "hurried": (["fnl4461", "rl5934", "d18512", "pla33810"], (SHORT / 10, SHORT / 4), 3),
}
MOST_GA_EAX_CITIES = 7000  # beyond, it is far behind at these budgets


def run(solver: str, name: str, seed: int, budgets: tuple[float, ...]) -> list[float]:
    """The gap at each budget. Reading the file counts, for us as for the peers."""
    limits = [budget * cities_of(name) for budget in budgets]
    if solver != "antring":
        log: Log = run_peer(solver, path_of(name), seed, max(limits), best_known(name))
        return [gap(name, length_at(log, limit)) for limit in limits]
    antring.solve(path_of("pr1002"), time_limit=0.05, workers=1)  # loads the kernels
    gaps = []
    for limit in limits:
        began = time.perf_counter()
        problem = antring.read(path_of(name))
        left = 0.98 * limit / 2 - (time.perf_counter() - began)
        gaps.append(gap(name, antring.solve(problem, time_limit=left, seed=seed, workers=1).length))
    return gaps


def race(group: str, peers: list[str], cores: int) -> None:
    names, budgets, seeds = GROUPS[group]
    jobs = [
        (run, solver, name, seed, budgets)
        for name in reversed(names)
        for seed in range(1, seeds + 1)
        for solver in (*peers, "antring")
        if solver != "GA-EAX" or cities_of(name) <= MOST_GA_EAX_CITIES
    ]
    runs = defaultdict(list)
    for (_, solver, name, _, _), gaps in zip(jobs, on_own_cores(cores, jobs)):
        runs[name, solver].append(gaps)
    means = defaultdict(lambda: [math.inf] * len(budgets))
    means.update({key: list(map(fmean, zip(*gaps))) for key, gaps in runs.items()})
    for name in names:
        means[name, "Best peer"] = list(map(min, zip(*(means[name, peer] for peer in peers))))
    columns = [*peers, "Best peer", "antring"]
    for solver in columns:
        means["**mean**", solver] = list(map(fmean, zip(*(means[name, solver] for name in names))))
    rows = [
        [name, *(cell(means[name, solver]) for solver in columns)] for name in (*names, "**mean**")
    ]
    print_table([group.capitalize(), *columns[:-1], "antring, half the time"], rows)


def cell(gaps: list[float]) -> str:
    return " / ".join(f"{gap:.3f}" if gap < math.inf else "-" for gap in gaps)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("groups", nargs="*", default=list(GROUPS), help=", ".join(GROUPS))
    parser.add_argument("--cores", type=int, default=1, help="runs at once, each on its own core")
    arguments = parser.parse_args()
    for chosen in arguments.groups:
        race(chosen, available(), arguments.cores)
