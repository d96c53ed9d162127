"""Pictures as arrays of 0xRRGGBBAA, and the few ways in which they are put together."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from hopper.palette import CLEAR, INK, ramp
from hopper.stencils import Mask, grown

Pixels = NDArray[np.uint32]
TILE = 16


def blank(width: int, height: int) -> Pixels:
    return np.zeros((height, width), dtype=np.uint32)


def grids(text: str) -> list[Pixels]:
    """Reads pictures that are drawn side by side, with spaces between them."""
    lines = [line.split() for line in text.strip().splitlines()]
    return [np.array([ramp(row) for row in rows], dtype=np.uint32) for rows in zip(*lines, strict=True)]


def grid(text: str) -> Pixels:
    (picture,) = grids(text)
    return picture


def stamp(onto: Pixels, picture: Pixels, x: int, y: int) -> None:
    """What falls outside is cut off."""
    rows, columns = np.nonzero(picture)
    inside = (rows + y >= 0) & (rows + y < onto.shape[0]) & (columns + x >= 0) & (columns + x < onto.shape[1])
    rows, columns = rows[inside], columns[inside]
    onto[rows + y, columns + x] = picture[rows, columns]


def layered(width: int, height: int, *parts: tuple[Pixels, int, int]) -> Pixels:
    picture = blank(width, height)
    for part in parts:
        stamp(picture, *part)
    return picture


def outlined(picture: Pixels, colour: str = "k") -> Pixels:
    """The line goes round the outside, so the picture needs a spare pixel there."""
    result = picture.copy()
    result[grown(picture != CLEAR) & (picture == CLEAR)] = INK[colour]
    return result


def standing(picture: Pixels, width: int = TILE, height: int = TILE, lift: int = 0) -> Pixels:
    """Centres a picture on the bottom row of a frame."""
    rows, columns = picture.shape
    return layered(width, height, (picture, (width - columns) // 2, height - rows - lift))


def recoloured(picture: Pixels, old: str, new: str) -> Pixels:
    result = picture.copy()
    for before, after in zip(ramp(old), ramp(new), strict=True):
        result[picture == before] = after
    return result


def paint(picture: Pixels, *coats: tuple[Mask, str]) -> Pixels:
    for where, colour in coats:
        picture[where] = INK[colour]
    return picture


def sheet(cells: Sequence[Pixels], across: int) -> Pixels:
    height, width = cells[0].shape
    placed = ((cell, i % across * width, i // across * height) for i, cell in enumerate(cells))
    return layered(across * width, -(-len(cells) // across) * height, *placed)


def image(picture: Pixels) -> Image.Image:
    return Image.frombytes("RGBA", (picture.shape[1], picture.shape[0]), picture.astype(">u4").tobytes())


def write_png(path: Path, picture: Pixels) -> None:
    image(picture).save(path, optimize=True)
