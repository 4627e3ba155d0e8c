"""TSPLIB problems and tours (Reinelt, TSPLIB 95), and vehicle-routing files in the same form."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import BinaryIO

import numpy as np

from antring import metrics
from antring.arrays import Floats, Ints
from antring.errors import InputError
from antring.formats import limits
from antring.formats.content import pieces
from antring.formats.itinerary import Itinerary
from antring.formats.source import Source
from antring.matrices import check_matrix_size
from antring.problem import Problem

_SIGNATURE = re.compile(
    r"^[ \t]*(?:(?:NODE_COORD|EDGE_WEIGHT|TOUR)_SECTION|EDGE_WEIGHT_TYPE)\b",
    re.MULTILINE | re.IGNORECASE,
)
# From the newline, which the regular expression engine finds much sooner than a `^`.
_KEYWORD = re.compile(r"\n[ \t]*(?=[A-Za-z])(?!(?i:inf|nan)\b)(\w+)[ \t]*:?")

# For each layout: whether it lists the lower triangle row by row, and whether with the diagonal.
_TRIANGLES = {
    "LOWER_ROW": (True, False),
    "UPPER_COL": (True, False),
    "LOWER_DIAG_ROW": (True, True),
    "UPPER_DIAG_COL": (True, True),
    "UPPER_ROW": (False, False),
    "LOWER_COL": (False, False),
    "UPPER_DIAG_ROW": (False, True),
    "LOWER_DIAG_COL": (False, True),
}
_LINE_LENGTH = 2**14  # NumPy parses a much longer line at half the speed
_USED_SECTIONS = {"NODE_COORD", "EDGE_WEIGHT", "DISPLAY_DATA", "FIXED_EDGES", "TOUR"}


def is_tsplib(text: str) -> bool:
    return _SIGNATURE.search(text[:65536]) is not None


def _numbers_in(line: str) -> Ints | Floats:
    try:  # whole numbers are the rule, and parse three times as fast
        return np.loadtxt([line], np.int64, comments=None, ndmin=1)
    except ValueError:
        return np.loadtxt([line], comments=None, ndmin=1)


@dataclass
class _Section:
    name: str
    body: str
    first_line: int

    def lines(self) -> Iterator[tuple[int, list[str]]]:
        return enumerate(map(str.split, self.body.split("\n")), self.first_line)

    def numbers(self) -> Floats:
        """Every number, however they are spread over lines."""
        runs = pieces(self.body, _LINE_LENGTH)
        lines = (piece.replace("\n", " ") for piece in runs if not piece.isspace())
        try:
            parts = list(map(_numbers_in, lines))
        except ValueError:
            raise self._unreadable() from None
        return np.concatenate([[], *parts])

    def whole_numbers(self) -> Ints:
        """The node numbers before the -1 that ends a list."""
        numbers = self.numbers()
        return _whole(numbers[: np.append(numbers == -1, True).argmax()], self.name)

    def _unreadable(self) -> InputError:
        for line, words in self.lines():
            for word in words:
                if not re.fullmatch(r"(?ai)[-+]?((\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?|inf)", word):
                    return InputError(f"line {line}: {word[:40]!r} is not a number")
        return InputError(f"{self.name} holds something that is not a number")


@dataclass
class _File:
    entries: dict[str, str] = field(default_factory=dict)
    sections: dict[str, _Section] = field(default_factory=dict)

    def word(self, key: str, default: str = "") -> str:
        return (self.entries.get(key, "").upper().split() or [default])[0]

    def section(self, name: str) -> _Section:
        if name not in self.sections:
            raise InputError(f"there is no {name}_SECTION")
        return self.sections[name]

    def dimension(self) -> int | None:
        if not (word := self.word("DIMENSION")):
            return None
        if not re.fullmatch(r"0*[1-9][0-9]{0,30}", word):
            raise InputError(f"DIMENSION must be a whole number above 0, not {word[:40]!r}")
        limits.check_cities(int(word), "cities (DIMENSION)")
        return int(word)


def _parse(text: str) -> _File:
    file, text = _File(), "\n" + text
    line, counted = 0, 0
    keyword = _KEYWORD.search(text)
    while keyword and (key := keyword[1].upper()) != "EOF":
        following = _KEYWORD.search(text, keyword.end())
        body = text[keyword.end() : following.start() if following else None]
        line, counted = line + text.count("\n", counted, keyword.end()), keyword.end()
        value, _, rest = body.partition("\n")
        if key.endswith("_SECTION"):
            if (name := key.removesuffix("_SECTION")) in file.sections:
                raise InputError(f"line {line}: a second {key}")
            file.sections[name] = _Section(key, body, line)
        elif file.sections and (rest.strip() or not keyword[0].endswith(":")):
            raise InputError(f"line {line}: {keyword[1][:40]!r} is neither a number nor a keyword")
        else:
            file.entries[key] = value.strip()
        keyword = following
    return file


def read_problem(text: str, metric: str | None = None) -> Problem:
    """The problem in the text. `metric` takes the place of the file's EDGE_WEIGHT_TYPE."""
    file = _parse(text)
    kind = file.word("TYPE", "TSP")
    if kind in ("TOUR", "HCP", "SOP"):
        raise InputError(f"its TYPE is {kind}, which is not a travelling salesman problem")
    weights = file.word("EDGE_WEIGHT_TYPE", "EXPLICIT" if "EDGE_WEIGHT" in file.sections else "")
    if metric is not None and weights in ("EXPLICIT", "GEO"):
        raise InputError(f"--metric cannot apply to the EDGE_WEIGHT_TYPE {weights}")
    if weights == "EXPLICIT":
        problem = _explicit_problem(file)
    else:
        problem = _coordinate_problem(file, weights, metric)
    notes = []
    if unused := sorted(file.sections.keys() - _USED_SECTIONS):
        names = ", ".join(name.lower().replace("_", " ") for name in unused)
        notes.append(f"only its costs are read; its other constraints are not used ({names})")
    layout = file.word("EDGE_WEIGHT_FORMAT") if weights == "EXPLICIT" else problem.metric
    source = Source(f"TSPLIB {kind}, {layout}", notes=tuple(notes))
    required = _fixed_edges(file, problem)
    return replace(problem, name=file.entries.get("NAME", ""), required=required, source=source)


def _coordinate_problem(file: _File, weights: str, metric: str | None) -> Problem:
    if metric is None and weights not in metrics.TAGS:
        if not weights:
            raise InputError("there is no EDGE_WEIGHT_TYPE; add one, or give --metric")
        raise InputError(f"the EDGE_WEIGHT_TYPE {weights[:40]} is not supported")
    width = 3 if weights.endswith("3D") else 2
    ids, points = _nodes(file.section("NODE_COORD"), file.dimension(), width)
    return Problem.from_points(points, metric or weights, ids)


def _nodes(section: _Section, size: int | None, width: int) -> tuple[range | list[int], Floats]:
    numbers = section.numbers()
    count, extra = divmod(len(numbers), width + 1)
    rows = numbers[: len(numbers) - extra].reshape(count, width + 1)
    counts_up = np.array_equal(rows[:, 0], np.arange(1, count + 1))
    if extra or not counts_up or size not in (None, count):
        for line, words in section.lines():
            if len(words) not in (0, width + 1):
                raise InputError(
                    f"line {line}: expected an id and {width} coordinates, not {len(words)} numbers"
                )
    if size not in (None, count):
        raise InputError(f"DIMENSION is {size:,}, but {section.name} lists {count:,} cities")
    if counts_up:
        return range(1, count + 1), rows[:, 1:]
    ids = _whole(rows[:, 0], section.name)
    distinct, repeats = np.unique(ids, return_counts=True)
    if len(distinct) < count:
        raise InputError(f"{section.name} lists the id {distinct[repeats.argmax()]} twice")
    return ids.tolist(), rows[:, 1:]


def _whole(numbers: Floats, where: str) -> Ints:
    if not (whole := (np.abs(numbers) < 2**53) & (numbers == np.floor(numbers))).all():
        raise InputError(f"{where} holds the id {numbers[~whole][0]}, which is not a whole number")
    return numbers.astype(np.int64)


def _explicit_problem(file: _File) -> Problem:
    size, layout = file.dimension(), file.word("EDGE_WEIGHT_FORMAT")
    if size is None:
        raise InputError("there is no DIMENSION")
    if layout != "FULL_MATRIX" and layout not in _TRIANGLES:
        raise InputError(f"the EDGE_WEIGHT_FORMAT {layout[:40] or '(none)'} is not supported")
    check_matrix_size(size)
    matrix = _matrix(file.section("EDGE_WEIGHT").numbers(), size, layout)
    problem = Problem.from_matrix(matrix, range(1, size + 1))
    if section := file.sections.get("DISPLAY_DATA") or file.sections.get("NODE_COORD"):
        width = 3 if file.word("NODE_COORD_TYPE") == "THREED_COORDS" else 2
        ids, points = _nodes(section, size, width)
        display = Problem.from_points(points[np.argsort(ids)], ids=problem.labels)
        return replace(problem, display=display)
    return problem


def _matrix(numbers: Floats, size: int, layout: str) -> Floats:
    lower, diagonal = _TRIANGLES.get(layout, (False, False))
    expected = size * size if layout == "FULL_MATRIX" else size * (size - 1) // 2 + size * diagonal
    if len(numbers) != expected:
        raise InputError(
            f"a {layout} of DIMENSION {size:,} has {expected:,} numbers, "
            f"but EDGE_WEIGHT_SECTION holds {len(numbers):,}"
        )
    if layout == "FULL_MATRIX":
        return numbers.reshape(size, size)
    listed = np.tri(size, k=diagonal - 1, dtype=bool)
    listed = listed if lower else listed.T
    matrix = np.zeros((size, size))
    matrix[listed] = matrix.T[listed] = numbers
    return matrix


def _fixed_edges(file: _File, problem: Problem) -> tuple[tuple[int, int], ...]:
    if "FIXED_EDGES" not in file.sections:
        return ()
    ends = file.section("FIXED_EDGES").whole_numbers().tolist()
    positions = {city: position for position, city in enumerate(problem.labels)}
    if len(ends) % 2 or not positions.keys() >= set(ends):
        raise InputError("FIXED_EDGES_SECTION must list pairs of the cities' ids")
    return tuple((positions[a], positions[b]) for a, b in zip(ends[::2], ends[1::2]))


def node_numbers(problem: Problem) -> Ints:
    """What a TSPLIB tour calls each city: its id if ids are numbers above 0, else its place."""
    labels = problem.labels
    if not isinstance(labels, range):
        texts = set(map(str, labels))
        if len(texts) == len(labels) and all(map(re.compile("[1-9][0-9]{0,14}").fullmatch, texts)):
            return np.array(labels, dtype=np.int64)
    return np.arange(1, len(labels) + 1)


def read_tour(text: str, problem: Problem) -> Ints:
    """The positions that the first tour in the text visits."""
    visited = _parse(text).section("TOUR").whole_numbers()
    numbers = node_numbers(problem)
    if len(visited) and visited.min() == 0 and 0 in problem.labels:
        numbers = np.array(problem.labels)
    order = np.argsort(numbers)
    positions = order[np.searchsorted(numbers, visited, sorter=order).clip(max=len(order) - 1)]
    if (unknown := numbers[positions] != visited).any():
        raise InputError(f"the problem has no city {visited[unknown][0]}")
    return positions


def write_tour(itinerary: Itinerary, file: BinaryIO) -> None:
    result = itinerary.result
    lines = [
        f"NAME : {' '.join(result.problem.name.split()) or 'tour'}",
        f"COMMENT : Length {result.length}{'' if result.closed else ', open'}",
        "TYPE : TOUR",
        f"DIMENSION : {len(result.tour)}",
        "TOUR_SECTION",
        *map(str, node_numbers(result.problem)[result.tour].tolist()),
        "-1",
        "EOF\n",
    ]
    file.write("\n".join(lines).encode(errors="replace"))
