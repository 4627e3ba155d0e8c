"""How much work to do: from the size alone, or from the time that is left."""

import math
from dataclasses import dataclass

# With no time limit, windows and the ascent are planned as for this many seconds a city.
USUAL_SECONDS_A_CITY = 400e-6
MOST_SMALL_NODES = 250
USUAL_TOURS_A_WINDOW = 36
LEAST_TOURS, MOST_TOURS = 4, 600
_MOST_POPULATION_NODES = 30_000_000  # about 500 MB
KICKED_WINDOW = 60_000
_RANKING_SECONDS_A_CITY = 12e-6
_PLANNED_SHARE = 0.9


def usual_populations(nodes: int, directed: bool) -> tuple[int, ...]:
    """The populations to breed, one after another, when there is no time limit."""
    if nodes > 1000:
        return (62,)
    if directed:
        return (8, 40, 150) if nodes <= MOST_SMALL_NODES else (36, 60, 100)
    return (24,) if nodes <= 120 else (20, 60)


def is_hurried(seconds_a_city: float, matrix_size: int, directed: bool) -> bool:
    """Whether the ascent, which must read all of a matrix, may take much of the time."""
    return seconds_a_city < 40e-6 + matrix_size * (2e-6 if directed else 0.15e-6)


def on_one_worker(seconds_a_city: float, workers: int) -> float:
    """The time in which one worker would do as much. Ranking neighbours is not shared out."""
    return seconds_a_city + (workers - 1) * max(seconds_a_city - _RANKING_SECONDS_A_CITY, 0)


def calls_for_kicks(seconds_a_city: float, in_windows: bool) -> bool:
    """Whether kicking one tour does better than breeding the very few that there is time for."""
    return seconds_a_city < (110e-6 if in_windows else 45e-6)


def kicked_ascent_rounds(seconds_a_city: float) -> int:
    """About half of a short time. None, and no triangulation, if that would allow only a few."""
    rounds = int(min(seconds_a_city / 1.5e-6, 60))
    return rounds if rounds >= 12 else 0


def last_skeleton(seconds: float, cities: int) -> tuple[int, float]:
    """How many cities to breed after the kicks, if enough, and the seconds to leave for that."""
    reserve = 0.15 * seconds
    size = int(min(reserve / 100e-6, cities // 4, 6000))
    return (size, reserve) if size >= 60 else (0, 0.0)


def seconds_for_kicks(seconds: float, cities: int) -> float:
    """How much of the time that is left a sweep of crossover leaves for kicks."""
    wanted = min(0.3 * seconds, 100e-6 * cities)
    return wanted if wanted > 2 * _RANKING_SECONDS_A_CITY * cities and seconds < math.inf else 0.0


def allows_sweep(seconds: float, cities: int) -> bool:
    """Whether there is time for another sweep of crossover."""
    return seconds > USUAL_SECONDS_A_CITY * cities


def window_size(seconds_a_city: float) -> int:
    """Crossover costs more a city in a larger window, so only more time pays for fewer seams."""
    return max(2000, int(600 * math.sqrt(max(seconds_a_city, 0) * 1e6)))


def quick_window_size(size: int, cities: int) -> int:
    """Small, since a small tour changes faster, but few, since each is cut from the whole."""
    return min(size, 5000) + cities // 200


def ascent_rounds(seconds_a_city: float, cities: int, directed: bool) -> int:
    """Sixty rounds rank well enough, and small or hurried problems make do with fewer.

    A directed ascent needs fewer still, since it begins with the penalties of an assignment.
    """
    least, cities_a_round = (12, 12) if directed else (20, 3)
    return int(max(min(seconds_a_city * 1e6, cities / cities_a_round, 60), least))


def later_ascent_rounds(seconds_a_city: float) -> int:
    """A long ascent mends the candidates between clusters, and proves more tours optimal."""
    return int(min(max(seconds_a_city * 0.6e6, 60), 400))


def deserves_second_try(nodes: int, directed: bool, gap: float) -> bool:
    """A tour far above the ascent's bound is the sign of clusters that need a longer ascent."""
    return nodes > 1000 and not directed and gap > 0.018


def most_tours(nodes: int) -> int:
    return max(2, min(MOST_TOURS, _MOST_POPULATION_NODES // nodes))


@dataclass
class Pace:
    """Predicts how long a population takes to converge, from the last one that did."""

    seconds_a_unit: float | None = None

    def note_descent(self, seconds: float, nodes: int, workers: int) -> None:
        """A first guess, from the time of one Lin-Kernighan tour."""
        self.seconds_a_unit = max(seconds, 1e-6) / nodes / workers**0.9

    def note_population(self, seconds: float, nodes: int, tours: int) -> None:
        self.seconds_a_unit = max(seconds, 1e-6) / _units(nodes, tours)

    def tours_within(self, seconds: float, nodes: int) -> int:
        """The largest population that should converge in good time."""
        assert self.seconds_a_unit is not None
        units, tours = _PLANNED_SHARE * seconds / self.seconds_a_unit, most_tours(nodes)
        while tours > 2 and _units(nodes, tours) > units:
            tours -= 1 + tours // 32
        return tours


def _units(nodes: int, tours: int) -> float:
    """The work of a population, in descents of one node, as fitted to runs of many sizes."""
    return nodes * tours * (1.1 + (0.25 + nodes / 7000) * (tours / 30) ** 0.2)
