"""Matplotlib figures: making them, laying a problem on their axes, and saving them."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager
from matplotlib.lines import Line2D
from matplotlib.text import Text
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import ScaledTranslation, Transform

from antring.output import FilePath, atomic_write
from antring.plot import captions
from antring.plot.files import STILLS, picture_format
from antring.plot.layout import Layout
from antring.plot.strokes import GREY, INK

Inches = tuple[float, float]
"""A width and a height."""

DOTS_AN_INCH = 200
PANEL_INCHES, NARROWEST_PANEL, TITLE_INCHES = 3.4, 2.7, 0.75
SMALL_PRINT: Any = {"va": "top", "fontsize": 8, "color": "#555555", "clip_on": False}
_WIDER_FONTS = ("Noto Sans CJK JP", "Arial Unicode MS", "Microsoft YaHei", "Nirmala UI")


@contextmanager
def picture(path: FilePath | None, size: Inches | None = None) -> Iterator[Figure]:
    """A new figure, saved afterwards. With no path it is pyplot's, so that it can be shown."""
    if path is None:
        from matplotlib import pyplot

        yield pyplot.figure(figsize=size)
    else:
        picture_format(path, STILLS)
        yield (figure := Figure(figsize=size))
        save(figure, path)


@contextmanager
def axes(
    path: FilePath | None, ax: Axes | None, size: Inches | None = None, dimensions: int = 2
) -> Iterator[Axes]:
    """The user's axes, or those of a new picture. Their figure is saved afterwards."""
    if ax is None:
        with picture(path, size) as figure:
            yield figure.add_subplot(projection=projection(dimensions))
    else:
        yield ax
        if path is not None:
            save(ax.figure.figure, path)


def projection(dimensions: int) -> str | None:
    return "3d" if dimensions == 3 else None


def save(figure: Figure, path: FilePath) -> None:
    kind = picture_format(path, STILLS)
    # Line drawings pack hardly smaller at zlib's slower levels.
    packing: Any = {"pil_kwargs": {"compress_level": 3}} if kind == "png" else {}
    # Journals refuse Type 3 fonts.
    with matplotlib.rc_context({"pdf.fonttype": 42}), atomic_write(path) as file:
        figure.savefig(
            file,
            format=kind,
            dpi=DOTS_AN_INCH,
            bbox_inches="tight",
            pad_inches=0.3 if any(ax.name == "3d" for ax in figure.axes) else 0.1,
            **packing,
        )


def size_for(layout: Layout, longest: float) -> Inches:
    """The width and height of a layout's picture, given the longer of the two."""
    shape = layout.shape()
    return longest / max(shape, 1), longest * min(shape, 1)


def grid(figure: Figure, layouts: Sequence[Layout | None], columns: int) -> list[Axes]:
    """Size the figure for rows of bare maps, each row of one layout. None leaves a cell empty."""
    rows = [layouts[first : first + columns] for first in range(0, len(layouts), columns)]
    sizes = [size_for(row[0], PANEL_INCHES) for row in rows if row[0] is not None]
    width = max(NARROWEST_PANEL, *(size[0] for size in sizes)) + 0.2
    across, upward = columns * width, sum(size[1] + TITLE_INCHES for size in sizes)
    figure.set_size_inches(across, upward)
    panels, bottom = [], upward + 0.2
    for row, size in zip(rows, sizes):
        bottom -= size[1] + TITLE_INCHES
        for column, layout in enumerate(filter(None, row)):
            place = (column * width / across, bottom / upward, size[0] / across, size[1] / upward)
            panels.append(figure.add_axes(place, projection=projection(layout.dimensions)))
            set_up(panels[-1], layout, ticks=False)
            footnote(panels[-1], layout.note if column == 0 else "", 3)
    return panels


def set_up(ax: Axes, layout: Layout, ticks: bool = True) -> None:
    """Give the axes the layout's limits, its true aspect and quiet scales."""
    limits, aspect = layout.bounds()
    ax.set(**{f"{axis}lim": tuple(ends) for axis, ends in zip("xyz", limits)})
    ax.set_aspect("equal" if layout.dimensions == 3 else aspect)
    quieten(ax)
    sides = abs(limits[:, 1] - limits[:, 0]) * [1, aspect, 1][: layout.dimensions]
    for letter, name, side in zip("xyz", layout.axis_names, sides):
        axis = getattr(ax, f"{letter}axis")
        if not ticks or layout.scaled:
            axis.set_ticks([])
            continue
        count = max(2, round((7 if layout.dimensions == 2 else 5) * side / sides.max()))
        whole_turns = layout.west is not None and side / count > 10
        steps = [1, 2, 3, 6, 10] if whole_turns else [1, 2, 5, 10]
        axis.set_major_locator(MaxNLocator(count, steps=steps))
        if layout.west is not None:
            axis.set_major_formatter(lambda value, _, name=name: captions.degrees(value, name))
        elif layout.columns != [0, 1]:
            axis.set_label_text(name, fontsize=9)


def quieten(ax: Axes) -> None:
    """Make the frame and the scales recede behind what they measure."""
    ax.tick_params(which="both", labelsize=8, color=GREY, labelcolor=INK)
    for spine in ax.spines.values():
        spine.set(color=GREY, linewidth=0.6)


def _below(ax: Axes, drop: float) -> Transform:
    """The axes' own coordinates, lowered by `drop` points."""
    return ax.transAxes + ScaledTranslation(0, -drop / 72, ax.figure.dpi_scale_trans)


def key(ax: Axes, lines: Sequence[Line2D], names: list[str], drop: float) -> None:
    """A key to the lines of these names, `drop` points under the axes, where it hides nothing."""
    named = {line.get_gid(): line for line in lines}
    legend = ax.legend(
        [named[name] for name in names], names, loc="upper right", bbox_to_anchor=(1, 0),
        bbox_transform=_below(ax, drop), ncols=len(names), frameon=False, fontsize=8, borderpad=0,
        handlelength=1.2, handletextpad=0.6, columnspacing=1.2, markerscale=0.8,
    )  # fmt: skip
    for sample in legend.get_lines():
        sample.set_linewidth(2)


def footnote(ax: Axes, text: str, drop: float = 6) -> None:
    """A line of small print, `drop` points under the axes."""
    if text:
        ax.add_artist(Text(0, 0, text, transform=_below(ax, drop), **SMALL_PRINT))


def entitle(ax: Axes, text: str, size: float = 10) -> None:
    ax.set_title(text, loc="left", fontsize=size, **verbatim())


def verbatim() -> dict[str, Any]:
    """Text options under which a user's words are neither markup nor missing from the font."""
    families = [*matplotlib.rcParams["font.family"], *_installed_fonts()]
    return {"parse_math": False, "usetex": False, "fontfamily": families}


@cache
def _installed_fonts() -> list[str]:
    return [name for name in _WIDER_FONTS if name in fontManager.get_font_names()]
