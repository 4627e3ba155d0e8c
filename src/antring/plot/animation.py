"""A recorded run as an animated GIF, with the length curve beside the map."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, findfont
from PIL import Image, ImageDraw, ImageFont

from antring.errors import check_number
from antring.output import FilePath, atomic_write
from antring.plot import captions, figures
from antring.plot.curves import set_up_curve
from antring.plot.files import picture_format
from antring.plot.gif import Pixels, write_gif
from antring.plot.layout import Flip, Layout, lay_out
from antring.plot.recording import Frame, Recording
from antring.plot.replay import Curve, caption, length_curve
from antring.plot.strokes import BLUE, GREY, INK, ORANGE, VERMILION, frame_strokes, names_shown
from antring.plot.tour import add_stroke, draw_cities
from antring.result import Result

# In milliseconds.
WHOLE_RUN, FASTEST_FRAME, SLOWEST_FRAME, LAST_FRAME = 7200, 60, 700, 2500


def animate(
    result: Result,
    path: FilePath,
    *,
    recording: Recording,
    title: str | None = None,
    width: int = 900,
    swap: bool = False,
    flip: Flip | None = None,
) -> None:
    """Write the recording as a GIF that is `width` pixels wide."""
    picture_format(path, ("gif",))
    check_number("width", width, 200, 4000, whole=True)
    layout, frames = lay_out(result.problem, swap, flip), recording.frames(result)
    stage = _Stage(result, frames, layout, width)
    heading = captions.subject(result.problem) if title is None else captions.own_title(title)
    stage.figure.text(0.02, 0.975, heading, va="top", fontsize=11, **figures.verbatim())
    pause = min(SLOWEST_FRAME, max(FASTEST_FRAME, WHOLE_RUN // len(frames)))
    durations = [pause] * (len(frames) - 1) + [LAST_FRAME]
    with atomic_write(path) as file:
        cities = stage.draw_fixed()
        pictures = map(stage.draw_frame, range(len(frames)))
        write_gif(file, pictures, durations, _colours(), overlay=cities)


def _colours() -> Pixels:
    """Blends of the colours in use, and the pale grey of grid lines and 3-D walls."""
    pairs = [("white", colour) for colour in ("black", BLUE, ORANGE, VERMILION)]
    pairs += [(BLUE, ORANGE), (BLUE, VERMILION), (INK, ORANGE)]
    blends = [np.linspace(to_rgb(one), to_rgb(other), 9) for one, other in pairs]
    return np.round(255 * np.vstack([*blends, to_rgb("0.95")])).astype(np.uint8)


class _Stage:
    """A figure whose fixed parts are drawn once, and whose moving parts are drawn on top."""

    def __init__(self, result: Result, frames: list[Frame], layout: Layout, width: int) -> None:
        self.result, self.frames, self.layout = result, frames, layout
        self.curve = length_curve(result, frames)
        self.figure, map_ax, self.curve_ax = _figure(layout, width)
        self.canvas: Any = FigureCanvasAgg(self.figure)
        strokes = frame_strokes(frames[-1], layout, result.closed)
        self.lines = [add_stroke(map_ax, stroke) for stroke in strokes]
        self.cities = draw_cities(map_ax, layout)
        figures.key(self.curve_ax, self.lines, names_shown(frames), drop=38)
        _draw_whole_curve(self.curve_ax, self.curve)
        (self.passed,) = self.curve_ax.plot(
            [], [], "-o", color=self.curve.colour, markersize=5, markevery=[-1]
        )
        self.font = ImageFont.truetype(findfont(FontProperties()), 10 * self.figure.dpi / 72)
        for artist in (*self.lines, *self.cities, self.passed):
            artist.set(animated=True, solid_joinstyle="bevel")  # as good as round at this size

    def draw_fixed(self) -> Pixels:
        """Draw the background, and return the cities on a clear sheet to lay over each frame."""
        self.canvas.draw()
        self.background = self.canvas.copy_from_bbox(self.figure.bbox)
        self.canvas.get_renderer().clear()
        for dots in self.cities:
            self.figure.draw_artist(dots)
        return np.array(self.canvas.buffer_rgba())

    def draw_frame(self, index: int) -> Pixels:
        """The canvas itself, which the next frame overwrites."""
        frame = self.frames[index]
        self.canvas.restore_region(self.background)
        for line, stroke in zip(self.lines, frame_strokes(frame, self.layout, self.result.closed)):
            if len(stroke.line):
                getattr(line, "set_data_3d", line.set_data)(*stroke.line.T)
                line.set(alpha=stroke.opacity, linewidth=stroke.width)
                self.figure.draw_artist(line)
        self.passed.set_data(*self.curve.until(index).T)
        self.figure.draw_artist(self.passed)
        pixels = np.asarray(self.canvas.buffer_rgba())
        self._write_caption(pixels, caption(self.result, frame))
        return pixels

    def _write_caption(self, pixels: Pixels, text: str) -> None:
        """Above the curve. Matplotlib would take longer over these words than over the map."""
        inch, box = self.figure.dpi, self.curve_ax.bbox
        bottom, left = len(pixels) - round(box.y1 + 0.11 * inch), round(box.x0 - 0.7 * inch)
        band = pixels[bottom - round(0.25 * inch) : bottom, left:]
        strip = Image.fromarray(band)
        ImageDraw.Draw(strip).text((0, strip.height), text, "black", self.font, anchor="ld")
        band[:] = np.asarray(strip)


def _figure(layout: Layout, width: int) -> tuple[Figure, Axes, Axes]:
    """A figure with the map on the left and the curve on the right. Sizes are in inches."""
    map_width, map_height = figures.size_for(layout, 5.6)
    map_width, map_height = max(map_width, 2.5), max(map_height, 2.8)
    across, upward = map_width + 4.2, map_height + 0.75
    figure = Figure(figsize=(across, upward), dpi=width / across, facecolor="white")
    map_ax = figure.add_axes(
        (0.15 / across, 0.3 / upward, map_width / across, map_height / upward),
        projection=figures.projection(layout.dimensions),
    )
    figures.set_up(map_ax, layout, ticks=False)
    figures.footnote(map_ax, layout.note)
    height = min(map_height - 0.9, 3.0)
    bottom = 0.5 + (map_height - height) / 2
    curve_ax = figure.add_axes((1 - 3 / across, bottom / upward, 2.7 / across, height / upward))
    return figure, map_ax, curve_ax


def _draw_whole_curve(ax: Axes, curve: Curve) -> None:
    ax.plot(*curve.points.T, color=GREY, alpha=0.35, linewidth=1)
    ax.set_ylim(curve.limits)
    set_up_curve(ax, curve.across, curve.upward)
