"""The still picture of a route."""

from typing import Any, Literal, get_args

from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from antring.arrays import Floats
from antring.errors import InputError
from antring.formats.source import city_names
from antring.output import FilePath
from antring.plot import captions, figures
from antring.plot.files import picture_format
from antring.plot.labels import label_cities
from antring.plot.layout import Flip, Layout, lay_out
from antring.plot.pens import Hairline, Pen
from antring.plot.strokes import (
    BLUE,
    INK,
    MOST_DOTS,
    Stroke,
    arrows,
    dot_size,
    ends,
    length_in_sides,
    line_width,
)
from antring.result import Result

Style = Literal["full", "line"]

MOST_LABELS = 60
SOLID_SIDES = 5000
"""A route of more sides of its picture than this paints it solid."""


def draw_tour(
    result: Result,
    path: FilePath | None = None,
    *,
    ax: Axes | None = None,
    style: Style = "full",
    labels: bool | None = None,
    title: str | None = None,
    swap: bool = False,
    flip: Flip | None = None,
) -> Axes:
    """Draw the route, and save it if there is a path. `style="line"` draws nothing else."""
    if style not in get_args(Style):
        raise InputError(f"style must be 'full' or 'line', not {style!r}")
    layout = lay_out(result.problem, swap, flip, flat=ax is not None and ax.name != "3d")
    scale = 1.0 if len(result.problem) <= MOST_DOTS else 1.5
    for_plotter = ax is None and path is not None and picture_format(path) != "png"
    with figures.axes(path, ax, figures.size_for(layout, 8 * scale), layout.dimensions) as ax:
        figures.set_up(ax, layout)
        if style == "line":
            _draw_line_only(ax, result, layout, scale)
            if for_plotter:  # whose pen would trace the outline of a background
                ax.figure.set_frameon(False)
            return ax
        route = draw_route(ax, result, layout, scale)
        figures.entitle(ax, captions.heading(result, title))
        drop = 2 + 16 * (not layout.scaled) + 12 * bool(ax.get_xlabel())  # past ticks and label
        figures.key(ax, ax.lines, [end.name for end in ends(result.closed)], drop)
        figures.footnote(ax, layout.note, drop + 4)
        if len(result.problem) <= MOST_LABELS if labels is None else labels:
            names = [captions.plain(city) for city in city_names(result.problem)]
            label_cities(ax, layout.places, names, route)
    return ax


def draw_route(ax: Axes, result: Result, layout: Layout, scale: float = 1.0) -> Floats:
    """Draw the route with its cities, ends and arrows, and return its line."""
    route = layout.route(result.tour, result.closed)
    line = add_stroke(ax, Stroke("tour", route, BLUE, line_width(layout) * scale))
    if length_in_sides(route) > SOLID_SIDES:
        line.set_path_effects([Hairline()])
    draw_cities(ax, layout, scale)
    draw_direction(ax, result, layout, scale)
    return route


def draw_direction(ax: Axes, result: Result, layout: Layout, scale: float) -> None:
    """Mark the route's ends and, if costs are directed, the way that it runs."""
    if not result.problem.symmetric:
        route = layout.route(result.tour, result.closed)
        _draw_arrows(ax, route, layout, line_width(layout) * scale)
    for end in ends(result.closed):
        ax.plot(
            *layout.places[result.tour[[end.place]]].T, "o" if end.shape == "circle" else "s",
            gid=end.name, color=end.colour, markersize=9 * scale, markeredgecolor="white",
            markeredgewidth=scale, zorder=4, clip_on=False,
        )  # fmt: skip


def draw_cities(ax: Axes, layout: Layout, scale: float = 1.0) -> list[Line2D]:
    if len(layout.source) > MOST_DOTS:
        return []
    return ax.plot(
        *layout.places.T, "o", color=INK, markersize=dot_size(layout) * scale, markeredgewidth=0,
        zorder=2.5,
    )  # fmt: skip


def add_stroke(ax: Axes, stroke: Stroke) -> Line2D:
    return ax.plot(
        *stroke.line.T, color=stroke.colour, linewidth=stroke.width, alpha=stroke.opacity,
        solid_capstyle="round", gid=stroke.name, path_effects=[Pen()],
    )[0]  # fmt: skip


def _draw_line_only(ax: Axes, result: Result, layout: Layout, scale: float) -> None:
    route = layout.route(result.tour, result.closed)
    line = add_stroke(ax, Stroke("tour", route, "black", scale * line_width(layout)))
    line.get_path().should_simplify = False  # a plotter's pen must reach every city
    ax.set_axis_off()


def _draw_arrows(ax: Axes, route: Floats, layout: Layout, width: float) -> None:
    middles, directions = arrows(route, layout)
    look: dict[str, Any] = {"color": BLUE, "pivot": "middle", "gid": "arrows"}
    if route.shape[1] == 3:
        length = 0.04 * max(abs(b - a) for a, b in (ax.get_xlim(), ax.get_ylim()))
        look |= {"length": length, "arrow_length_ratio": 1, "linewidth": width}
    else:
        # Arrows of length 1 that are all head. `angles` turns them with the axes.
        inches = (3.5 + 3 * width) / 72
        look |= {"angles": "xy", "units": "inches", "scale_units": "inches", "scale": 1 / inches}
        look |= {"width": inches / 5, "headwidth": 4, "headlength": 5, "headaxislength": 4}
    if len(middles):
        ax.quiver(*middles.T, *directions.T, **look)
