"""Turns flat shapes into lit ones. The light comes from the upper left, and ramps run from dark to light."""

import numpy as np

from arrays import Floats
from hopper.palette import INK, ramp
from hopper.pixels import Pixels, paint
from hopper.stencils import Mask, grown, rim

WHITE, STEEL, DARK, ORANGE, GLASS = "ijw", "ghi", "FfG", "soy", "lmn"
BAYER = (np.array([[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]]) + 0.5) / 16


def part(picture: Pixels, shape: Mask, colours: str, shade: int = 1, lined: bool = True) -> Pixels:
    """Lays a bevelled piece over what is there."""
    dark, middle, light = list(colours)
    if lined:
        picture[grown(shape)] = INK["k"]
    return paint(
        picture,
        (shape, middle),
        (rim(shape, 0, -1) | rim(shape, -1, 0), light),
        (rim(shape, shade, 0) | rim(shape, 0, 1), dark),
    )


def dithered(level: Floats, colours: str) -> Pixels:
    """`level` runs from 0 to 1. Neighbouring colours are mixed only near their border."""
    rows, columns = np.indices(level.shape)
    steps = level * (len(colours) - 1) + 0.5 + 0.5 * (BAYER[rows % 4, columns % 4] - 0.5)
    return np.asarray(
        np.take(np.array(ramp(colours), dtype=np.uint32), np.clip(steps.astype(int), 0, len(colours) - 1))
    )


def veil(opacity: Floats, colour: int = 0xFFFFFF) -> Pixels:
    return np.asarray(colour << 8 | np.round(255 * np.clip(opacity, 0, 1)).astype(np.uint32), dtype=np.uint32)


def enlarged(picture: Pixels, times: int) -> Pixels:
    return picture.repeat(times, axis=0).repeat(times, axis=1)
