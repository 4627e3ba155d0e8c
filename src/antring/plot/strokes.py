"""The lines of a route or a frame and how they look, apart from what draws them."""

from typing import NamedTuple

import numpy as np

from antring.arrays import Floats
from antring.plot.layout import Layout
from antring.plot.recording import Frame

# From the palette of Okabe and Ito, which colour-blind readers can tell apart.
BLUE, ORANGE, GREEN, VERMILION = "#0072b2", "#e69f00", "#009e73", "#d55e00"
PALETTE = (BLUE, ORANGE, GREEN, VERMILION, "#cc79a7", "#56b4e9", "#000000")
INK, GREY = "#222222", "#888888"

TRAIL_LEVELS = 8
MOST_DOTS = 20_000
"""With more cities than this, their dots would hide the route."""
FEWEST_ARROWS, MOST_ARROWS = 20, 120
MOST_INK = 300
"""A line's width times its length in sides of the picture."""


class Stroke(NamedTuple):
    name: str
    line: Floats
    colour: str
    width: float
    """In points."""
    opacity: float = 1.0


class End(NamedTuple):
    name: str
    place: int
    """In the tour."""
    shape: str
    colour: str


def ends(closed: bool) -> list[End]:
    start = End("start", 0, "circle", GREEN)
    return [start] if closed else [start, End("end", -1, "square", VERMILION)]


def line_width(layout: Layout, share: float = 1.0) -> float:
    """For a line through this share of the cities."""
    return float(np.clip(6 / (share * layout.crowd) ** 0.25, 0.25, 1.6))


def dot_size(layout: Layout) -> float:
    return float(np.clip(18 / layout.crowd**0.3, 0.6, 4.5))


def frame_strokes(frame: Frame, layout: Layout, closed: bool) -> list[Stroke]:
    """What a frame shows, from the bottom up. Every frame of a run gives the same number."""
    width, nothing = line_width(layout), np.empty((0, layout.dimensions))
    strokes = []
    for level in range(TRAIL_LEVELS):
        share, trails = (level + 1) / TRAIL_LEVELS, nothing
        if frame.trails is not None:
            levels = np.ceil(frame.trails.strength * TRAIL_LEVELS) - 1
            trails = layout.edges(frame.trails.pairs[levels == level])
        strokes.append(Stroke("pheromone", trails, ORANGE, width * 3.6 * share, 0.2 + 0.65 * share))
    ring = Stroke("ring", nothing, VERMILION, width)
    if frame.neurons is not None:
        line = layout.line(layout.project(frame.neurons), closed)
        coarse = line_width(layout, min(1, len(line) / (3 * len(layout.source))))
        ring = _lightened(Stroke("ring", line, VERMILION, coarse))
    new = nothing if frame.new_edges is None else layout.edges(frame.new_edges)
    tour = nothing if frame.tour is None else layout.route(frame.tour, closed)
    return [
        *strokes,
        Stroke("new edges", new, ORANGE, 4 * width),
        ring,
        Stroke("tour", tour, BLUE, width),
    ]


def names_shown(frames: list[Frame]) -> list[str]:
    """The strokes that belong in a key to these frames."""
    parts = {"pheromone": "trails", "new edges": "new_edges", "ring": "neurons", "tour": "tour"}
    return [
        name
        for name, part in parts.items()
        if any(getattr(frame, part) is not None for frame in frames)
    ]


def length_in_sides(line: Floats) -> float:
    """A line's length over the longest side of the box round it."""
    side = max(np.nanmax(axis) - np.nanmin(axis) for axis in line.T) or 1.0
    return float(np.nansum(np.linalg.norm(np.diff(line, axis=0), axis=1)) / side)


def _lightened(ring: Stroke) -> Stroke:
    """A ring of scattered neurons would paint the map solid, and slowly: thin it and fade it."""
    sides = length_in_sides(ring.line)
    # A tour of n places in a square is at most about √n sides long, and one in a cube n^(2/3).
    if sides < 10 + 2 * len(ring.line) ** (1 - 1 / ring.line.shape[1]):
        return ring
    kept = int(len(ring.line) * MOST_INK / (sides * ring.width)) + 2
    return ring._replace(line=ring.line[:kept], opacity=0.35)


def arrows(line: Floats, layout: Layout) -> tuple[Floats, Floats]:
    """The middles and unit directions of the legs with room for an arrow, or the longest few."""
    limits, aspect = layout.bounds()
    units, steps = [1, aspect, 1][: layout.dimensions], np.diff(line, axis=0)
    lengths = np.linalg.norm(steps * units, axis=1)
    roomy = (lengths > 0.03 * (np.ptp(limits, axis=1) * units).max()).sum()
    count = min(np.clip(roomy, FEWEST_ARROWS, MOST_ARROWS), (lengths > 0).sum())
    chosen = np.argsort(-lengths)[:count]
    steps = steps[chosen]
    return line[chosen] + steps / 2, steps / np.linalg.norm(steps, axis=1, keepdims=True)
