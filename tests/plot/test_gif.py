import io

import numpy as np
from PIL import Image, ImageSequence

from antring.plot.gif import write_gif

COLOURS = np.array([[255, 255, 255], [0, 0, 0], [0, 0, 255], [128, 128, 128]], np.uint8)
WHITE, BLACK, BLUE, GREY = range(4)


def test_a_reader_sees_each_frame_whole_and_under_the_overlay():
    frames = np.random.default_rng(0).choice([WHITE, BLUE], (5, 12, 20))
    frames[2:] = frames[1]
    frames[3, 4:6, 7:15] = BLACK  # after a frame with no change, and then taken back
    frames[:, 0, 0] = WHITE
    overlay = np.zeros((12, 20, 4), np.uint8)
    overlay[5, :, 3], overlay[0, 0, 3] = 255, 127
    pixels = np.pad(COLOURS, [(0, 0), (0, 1)], constant_values=255)[frames]
    write_gif(file := io.BytesIO(), pixels, [60, 70, 80, 90, 2500], COLOURS, overlay)

    frames[:, 5], frames[:, 0, 0] = BLACK, GREY
    with Image.open(file) as gif:
        assert gif.info["loop"] == 0
        seen = [frame.convert("RGB") for frame in ImageSequence.Iterator(gif)]
    assert np.array_equal(seen, COLOURS[frames])
    assert [frame.info["duration"] for frame in seen] == [60, 70, 80, 90, 2500]
