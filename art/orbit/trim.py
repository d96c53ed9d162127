"""Tiles that lie over the ground, four variants to a row: ores, water and small plants."""

import numpy as np

from arrays import Rng
from hopper.palette import rgb
from hopper.pixels import TILE, Pixels, blank, paint, sheet
from hopper.stencils import Stencils
from orbit.shading import part

CUT = Stencils(TILE, TILE)
NUGGETS = (
    ((4, 4, 2.6), (11, 7, 3.2), (5, 12, 2.2)),
    ((11, 4, 2.4), (5, 8, 3.3), (12, 12, 2.2)),
    ((7, 5, 2.9), (10, 11, 2.9)),
    ((4, 5, 2.1), (8, 11, 3.4)),
)


def ore(variant: int, colours: str, glint: str, is_sharp: bool = False) -> Pixels:
    picture = blank(TILE, TILE)
    for x, y, radius in NUGGETS[variant]:
        gem = 1.3 * abs(CUT.x + 0.5 - x) + abs(CUT.y + 0.5 - y) <= radius + 1.2
        lump = CUT.oval(x, y, radius + 0.3, radius) & (abs(CUT.x - x + CUT.y - y + 1) < radius + 0.4)
        part(picture, gem if is_sharp else lump, colours)
        paint(picture, (CUT.box(x - 1, y - 1, 1, 1), glint))
    return picture


def water(frame: int, is_top: bool) -> Pixels:
    picture = np.full((TILE, TILE), rgb(0x1F62C0, 215), dtype=np.uint32)
    if is_top:
        crest = 3 + np.round(np.sin((CUT.x / TILE + frame / 4) * 2 * np.pi))
        picture[CUT.y < crest + 4] = rgb(0x3F94D6, 215)
        paint(picture, (CUT.y <= crest, "z"), (CUT.y < crest, "."))
    return picture


def blades(rng: Rng, colours: str, bloom: str = "") -> Pixels:
    picture = blank(TILE, TILE)
    for i, x in enumerate(rng.permutation(np.arange(2, 14, 2))[:5]):
        tip = int(x + rng.integers(-2, 3)) + 0.5, float(rng.integers(8, 13))
        paint(picture, (CUT.stroke((x + 0.5, 16), tip, 0.62), colours[i % len(colours)]))
    for x in (int(rng.integers(3, 6)), int(rng.integers(10, 13))) if bloom else ():
        y = int(rng.integers(5, 10))
        petals = CUT.box(x - 1, y, 3, 1) | CUT.box(x, y - 1, 1, 3)
        paint(picture, (CUT.box(x, y, 1, 16), colours[0]), (petals, bloom), (CUT.box(x, y, 1, 1), "y"))
    return picture


def shards(rng: Rng, colours: str) -> Pixels:
    picture = blank(TILE, TILE)
    for x in 4, 11, 8:
        top = rng.integers(4, 11)
        part(picture, abs(CUT.x + 0.5 - x) <= np.minimum((CUT.y - top) / 2, 2), colours, lined=False)
    return picture


def pebbles(variant: int) -> Pixels:
    x, y, radius = NUGGETS[variant][1]
    picture = blank(TILE, TILE)
    picture[CUT.oval(x, y + 1, radius + 1, radius)] = rgb(0x2A1B3D, 90)
    picture[CUT.oval(x, y, radius + 0.6, radius - 0.4)] = rgb(0xFFFFFF, 46)
    return picture


def trim() -> Pixels:
    rng, four = np.random.default_rng(5), range(4)
    rows = (
        [ore(i, "hij", "w") for i in four],
        [ore(i, "rso", "x") for i in four],
        [ore(i, "kkf", "h") for i in four],
        [ore(i, "uvp", "w", is_sharp=True) for i in four],
        [water(i, True) for i in four],
        [water(i, False) for i in four],
        [blades(rng, "324") for _ in four],
        [blades(rng, "23", bloom) for bloom in "wpsv"],
        [blades(rng, "cde") for _ in four],
        [shards(rng, "mnw") for _ in four],
        [blades(rng, "uv", bloom) for bloom in ("n", "", "z", "")],
        [pebbles(i) for i in four],
    )
    return sheet([cell for row in rows for cell in row], 4)
