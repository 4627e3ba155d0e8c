"""A GIF whose frames hold only the pixels that changed. The rest are never converted."""

from collections.abc import Iterable
from typing import IO

import numpy as np
from numpy.typing import NDArray
from PIL import GifImagePlugin, Image

from antring.arrays import Flags

Pixels = NDArray[np.uint8]
"""Of RGBA in a picture, and RGB in a palette."""


def write_gif(
    file: IO[bytes],
    frames: Iterable[Pixels],
    durations: Iterable[int],
    colours: Pixels,
    overlay: Pixels,
) -> None:
    """Write a loop of opaque frames, each under the overlay, in fewer than 256 colours."""
    height, width, _ = overlay.shape
    palette, screen = Image.new("P", (1, 1)), Image.new("P", (width, height))
    palette.putpalette(colours.tobytes())
    screen.putpalette(colours.tobytes() + bytes(3))
    unchanged = len(colours)  # that extra colour, which is transparent
    file.writelines(GifImagePlugin.getheader(screen, info={"loop": 0})[0])
    shown, above = np.zeros((height, width), np.uint32), _packed(overlay)
    options = {"transparency": unchanged, "disposal": 1}  # each frame stays under the next
    for frame, duration in zip(map(_packed, frames), durations):
        changed = frame != shown
        places = np.flatnonzero(changed)
        shown.ravel()[places] = new = frame.take(places)
        blended = Image.alpha_composite(_row(new), _row(above.take(places))).convert("RGB")
        nearest = blended.quantize(palette=palette, dither=Image.Dither.NONE)
        indices = np.full((height, width), unchanged, np.uint8)
        indices.ravel()[places] = np.asarray(nearest)
        rows, columns = _span(changed.any(axis=1)), _span(changed.any(axis=0))
        patch, corner = Image.fromarray(indices[rows, columns]), (columns.start, rows.start)
        file.writelines(GifImagePlugin.getdata(patch, corner, duration=duration, **options))
    file.write(b";")


def _packed(pixels: Pixels) -> NDArray[np.uint32]:
    return pixels.view(np.uint32)[..., 0]


def _row(packed: NDArray[np.uint32]) -> Image.Image:
    return Image.fromarray(packed.view(np.uint8).reshape(1, len(packed), 4))


def _span(flags: Flags) -> slice:
    """From the first that is set to the last, or all if none is."""
    return slice(int(flags.argmax()), len(flags) - int(flags[::-1].argmax()))
