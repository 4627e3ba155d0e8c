"""Ways for Matplotlib to turn a long line into pixels. In an SVG or a PDF it stays one path."""

from typing import Any

import numpy as np
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.colors import to_hex
from matplotlib.path import Path
from matplotlib.patheffects import AbstractPathEffect
from matplotlib.transforms import Transform
from PIL import Image, ImageDraw

LEGS_A_PIECE = 500


class Pen(AbstractPathEffect):
    """Draws in pieces, since a long line in one is slow, or overflows.

    Matplotlib's own `agg.path.chunksize` leaves out the legs between its pieces.
    """

    def draw_path(
        self, renderer: Any, gc: Any, tpath: Any, affine: Transform, rgbFace: Any = None
    ) -> None:
        if isinstance(renderer, RendererAgg):
            self.paint(renderer, gc, tpath, affine)
        else:
            renderer.draw_path(gc, tpath, affine, rgbFace)

    def paint(self, renderer: Any, gc: Any, line: Any, affine: Transform) -> None:
        for first in range(0, len(line) - 1, LEGS_A_PIECE):
            renderer.draw_path(gc, Path(line.vertices[first : first + LEGS_A_PIECE + 1]), affine)


class Hairline(Pen):
    """Draws one pixel wide and unsmoothed, which is far quicker."""

    def paint(self, renderer: Any, gc: Any, line: Any, affine: Transform) -> None:
        sheet = Image.new("RGBA", size := (int(renderer.width), int(renderer.height)))
        for piece in line.to_polygons(affine, *size, closed_only=False):
            ImageDraw.Draw(sheet).line(piece.ravel().tolist(), to_hex(gc.get_rgb()))
        renderer.draw_image(gc, 0, 0, np.array(sheet))
