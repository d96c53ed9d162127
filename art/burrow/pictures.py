"""The atlas of blocks, the pictures of those that are carried, and the title."""

import numpy as np

from arrays import Floats, Rng, floats
from build import seeded
from burrow import faces, plants
from burrow.colors import srgb
from burrow.tiles import INSET, SIZE, ramp
from hopper.font import GLYPHS

COLUMNS = 8


def enlarged(picture: Floats, times: int) -> Floats:
    """Keeps pixels square where a picture is drawn smoothly."""
    return picture.repeat(times, axis=0).repeat(times, axis=1)


def atlas(_: Rng) -> Floats:
    """`recipes/burrow.toml` counts its cells from 1, in this order."""
    cells = floats([paint(seeded(paint.__name__)) for paint in (*faces.ALL, *plants.ALL)])
    return cells.reshape(-1, COLUMNS, SIZE, SIZE, 4).swapaxes(1, 2).reshape(-1, COLUMNS * SIZE, 4)


def marker(_: Rng) -> Floats:
    """The edges of the block that the hands would take or put."""
    return enlarged(ramp(1, "#ffffff", INSET < 1), 4)


def logo(rng: Rng) -> Floats:
    """Letters of the ants' clay, with moss on top and mushrooms on that."""
    letters: dict[str, tuple[str, ...]] = {}
    for names, drawing in GLYPHS.items():
        letters |= zip(
            names, zip(*(line.split() for line in drawing.strip().splitlines()), strict=True), strict=True
        )
    rows = [".".join(letters[name][row] for name in "BURROW") for row in range(7)]
    filled = np.pad([[cell == "#" for cell in row] for row in rows], ((3, 1), (1, 1)))
    inked = enlarged(filled, 8).astype(bool)
    height, width = inked.shape

    def tiled(face: Floats, gain: float) -> Floats:
        return floats(
            np.tile(face, (height // SIZE + 1, width // SIZE + 1, 1))[:height, :width] * (gain, gain, gain, 1)
        )

    picture = np.zeros((height, width, 4))
    for down in range(-1, 5):
        for across in -1, 0, 1:
            picture[np.roll(inked, (down, across), (0, 1))] = *srgb("#1c1420"), 1
    picture[inked] = tiled(faces.amber(rng), 1)[inked] * 0.6 + tiled(faces.clay(rng), 1.6)[inked] * 0.4
    hem = rng.integers(3, 8, width // 2).repeat(2)
    mossy = inked & ~np.take_along_axis(inked, np.arange(height)[:, None] - hem, axis=0)
    picture[mossy] = tiled(faces.moss(rng), 1.35)[mossy]
    for x, color in (14, "#70f0e0"), (126, "#ff98d0"), (246, "#70f0e0"):
        sprig = plants.mushrooms(rng)[6:30] * np.append(srgb(color), 1)
        spot = picture[:24, x : x + SIZE]
        spot[sprig[..., 3] > 0] = sprig[sprig[..., 3] > 0]
    return enlarged(picture, 3)
