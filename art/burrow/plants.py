"""The pictures of plants, which stand or hang in a block as two crossed sheets."""

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image, ImageDraw

from arrays import Floats, Rng, floats, vec
from burrow.anatomy import curve
from burrow.tiles import SIZE

GREENS = ("#2c6848", "#3c8450", "#58a058", "#84c068")


class Sheet:
    def __init__(self) -> None:
        self.image = Image.new("RGBA", (SIZE, SIZE))
        self.pen = ImageDraw.Draw(self.image)

    def stroke(self, points: ArrayLike, color: str, width: int = 1) -> Floats:
        path = curve(points, 12)
        self.pen.line([(x, y) for x, y in path.round()], color, width)
        return path

    def dot(self, x: float, y: float, wide: float, high: float, color: str) -> None:
        self.pen.ellipse((x - wide, y - high, x + wide, y + high), color)

    def picture(self) -> Floats:
        """Clear pixels take the mean colour, or they would darken the edges in the distance."""
        pixels = floats(np.asarray(self.image)) / 255
        inked = pixels[..., 3] > 0
        pixels[~inked, :3] = pixels[inked, :3].mean(axis=0)
        return pixels


def fern(_: Rng) -> Floats:
    sheet = Sheet()
    for shade, (x, y) in zip((0, 0, 1, 1, 2), ((2, 19), (29, 18), (6, 6), (26, 5), (17, 1)), strict=True):
        spine = sheet.stroke([(16, 32), (16 + (x - 16) * 0.25, y + 1), (x, y)], GREENS[shade])
        for i in range(2, 11):
            dx, dy = spine[i + 1] - spine[i - 1]
            out = vec(dy, -dx) / np.hypot(dx, dy) * (4 - 0.3 * i)
            sheet.stroke([spine[i] - out, spine[i] + vec(0, 1), spine[i] + out], GREENS[shade + i % 2])
    return sheet.picture()


def grass(rng: Rng) -> Floats:
    sheet = Sheet()
    for blade in range(16):
        x, top = rng.uniform(4, 28), rng.uniform(11, 24)
        sheet.stroke([(x, 32), (x, top + 4), (x + rng.uniform(-4, 4), top)], GREENS[blade // 4])
    return sheet.picture()


def mushrooms(_: Rng) -> Floats:
    sheet = Sheet()
    for x, y, r in (15, 12, 6), (6, 22, 4), (25, 20, 4):
        sheet.stroke([(8 + x / 2, 32), (x, 28), (x, y)], "#a0a0a0", 2)
        sheet.pen.pieslice((x - r, y - r, x + r, y + r), 180, 360, "#d8d8d8")
        sheet.stroke([(x - r, y), (x + r, y)], "#ffffff")
        sheet.dot(x - r / 3, y - r / 2, 0.6, 0.6, "#ffffff")
    return sheet.picture()


def rootlets(rng: Rng) -> Floats:
    sheet = Sheet()
    for x, width, color in (7, 1, "#8e6440"), (24, 1, "#ac8254"), (15, 2, "#9c7448"):
        path = sheet.stroke(
            [(x, 0), (x + rng.uniform(-8, 8), 10), (x + rng.uniform(-8, 8), 21), (x, 31)], color, width
        )
        for at in path[2:9:3]:
            sheet.stroke([at, at + vec(rng.choice((-4, 4)), 2), at + vec(rng.uniform(-4, 4), 7)], "#c8a470")
    return sheet.picture()


def threads(rng: Rng) -> Floats:
    """The beaded snares of glow-worms."""
    sheet = Sheet()
    for x in 6, 17, 26:
        sheet.stroke([(x, 0), (x, 31)], "#58788c")
        for y in rng.permutation(7)[:2] * 4 + 3:
            sheet.dot(x, y, 1, 1, "#ffffff")
    return sheet.picture()


def bloom(_: Rng) -> Floats:
    sheet = Sheet()
    sheet.stroke([(16, 32), (14, 26), (16, 18)], "#808080", 2)
    for x, y, color in (
        (2, 12, "#b0b0b0"),
        (29, 12, "#b0b0b0"),
        (7, 4, "#d8d8d8"),
        (24, 4, "#d8d8d8"),
        (16, 1, "#ffffff"),
    ):
        sheet.stroke([(16, 21), (x, 18), (x, y)], color, 4)
    return sheet.picture()


ALL = fern, grass, mushrooms, rootlets, threads, bloom
