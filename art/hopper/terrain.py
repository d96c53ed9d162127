"""The ground. A cell is painted together with its eight neighbours and then cut out, so that cells join."""

from collections.abc import Callable

import numpy as np

from arrays import Ints
from hopper.pixels import TILE, Pixels, blank, grid, paint, recoloured, sheet
from hopper.stencils import Mask, Stencils, grown, moved, rim

LAYOUT = (
    (0, 4, 92, 124, 116, 80, -1),
    (16, 20, 87, 223, 241, 21, 64),
    (29, 117, 85, 71, 221, 125, 112),
    (31, 253, 113, 28, 127, 247, 209),
    (23, 199, 213, 95, 255, 245, 81),
    (5, 84, 93, 119, 215, 193, 17),
    (-1, 1, 7, 197, 69, 68, 65),
)
# In the order of a mask's bits: clockwise from north.
NEIGHBOURS = (0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)
PATCH = Stencils(3 * TILE, 3 * TILE)
MIDDLE = np.s_[TILE : 2 * TILE, TILE : 2 * TILE]
Painter = Callable[[Mask], Pixels]

EARTH = grid("""
    cccccccccccccccc
    cccddccccccccccc
    ccddddcccccccccc
    ccddddcccccccccc
    cccBBccccccccccc
    cccccccccccBBccc
    cccccccccccccccc
    cccccccccccccccc
    cccccccccccccccc
    cccccccccccccccc
    ccccccccccddcccc
    cccBccccccddcccc
    ccccccccccBBcccc
    cccccccccccccccc
    cccccccccccccccc
    cccccccccccccccc
""")
STONES = grid("""
    giiiiihgghhhhhhg
    iihhhhhhgghhhhgg
    ihhhhhhhhggggggg
    hhhhhhhhhggiiigg
    hhhhhhhhhgiihhhg
    hhhhhhhhggihhhhg
    ghhhhhhgggghhhgg
    gggggggggggggggg
    hhggggiiiiiggiih
    hhhggiihhhhhgihh
    hhhgiihhhhhhghhh
    hhhgihhhhhhhgghh
    hhgghhhhhhhggggg
    ggggghhhhhggiiig
    gggggggggggiihhh
    ggggggggggiihhhh
""")
BILLOWS = grid("""
    QQQQQQQQQQQQQQQQ
    QQQQQQQQQQQQQQQQ
    QQQQQQQQQQQQQQQQ
    QPQQQQQQQQQQQQQQ
    QPPQQQQQQPQQQQQQ
    QQPPPQQPPPQQQQQQ
    QQQPPPPPPQQQQQQQ
    QQQQQQQQQQQQQQQQ
    QQQQQQQQQQQQQQQQ
    QQQQQQQQQQQQQQQQ
    QQQQQQQQQQQQQQQQ
    QQQQQQQQQQxxxxQQ
    QQQQQQQQQxxxxxxQ
    QQQQQQQQxxQQQQxx
    QQQQQQQQQQQQQQQQ
    QQQQQQQQQQQQQQQQ
""")


def repeated(pattern: Pixels) -> Pixels:
    return np.tile(pattern, (3, 3))


def by_column(digits: str) -> Ints:
    return np.array([int(digit) for digit in digits * 3])[None, :]


# Keeps the bands of shading from running dead straight.
WOBBLE = by_column("0011110000111100") + by_column("0000111111110000").T


def depth(solid: Mask) -> Ints:
    """How far each pixel is from the air; the outermost is 1. Steps alternate, to keep the corners round."""
    air, steps = ~solid, np.zeros(solid.shape, dtype=np.int64)
    for step in range(TILE):
        steps += ~air
        wide = air | moved(air, 1, 0) | moved(air, -1, 0)
        air = wide | moved(wide, 0, 1) | moved(wide, 0, -1) if step % 2 else grown(air)
    return steps


def cover(solid: Mask, way: int = 1) -> Ints:
    """How far each pixel is below the air, or with -1 above it. At an inner corner this tapers off."""
    steps = np.full(solid.shape, 99, dtype=np.int64)
    for reach in range(12, 0, -1):
        steps[moved(~solid, 0, way * reach)] = reach
    # Beside a wall of air there is no top to continue.
    tops = np.where(solid, steps, 99)
    for aside, extra in (1, 1), (2, 3), (3, 6):
        beside = np.minimum(np.roll(tops, aside, 1), np.roll(tops, -aside, 1))
        steps = np.where(tops == 99, np.minimum(steps, beside + extra), steps)
    return steps


def grass(solid: Mask) -> Pixels:
    inward, down = depth(solid), cover(solid)
    earth = repeated(EARTH)
    picture = np.where(inward + WOBBLE > 7, recoloured(earth, "Bcd", "bBc"), earth)
    picture = np.where(inward + WOBBLE > 13, recoloured(earth, "Bcd", "AbB"), picture)
    fringe = by_column("6788765677656776")
    paint(
        picture,
        (rim(solid, -2, 0), "d"),
        (rim(solid, 2, 0) | (cover(solid, -1) <= 3), "b"),
        (down <= fringe + 2, "b"),
        (inward == 1, "a"),
        (down <= fringe, "2"),
        (down < fringe, "3"),
        (down <= by_column("4454434454434543"), "4"),
        (down <= 2, "5"),
        ((inward == 1) & (down <= fringe), "1"),
        (~solid, "."),
    )
    return picture


def rock(solid: Mask) -> Pixels:
    inward, down = depth(solid), cover(solid)
    stones = repeated(STONES)
    picture = np.where(inward + WOBBLE > 8, recoloured(stones, "ghi", "Ggh"), stones)
    picture = np.where(inward + WOBBLE > 13, recoloured(stones, "ghi", "fGg"), picture)
    lip = by_column("5555543455555434")
    return paint(
        picture,
        (rim(solid, -2, 0), "i"),
        (rim(solid, 2, 0) | (cover(solid, -1) <= 2), "G"),
        (down <= lip + 1, "G"),
        (down <= lip, "i"),
        (down <= lip - 2, "j"),
        (down <= 2, "z"),
        (inward == 1, "k"),
        (~solid, "."),
    )


def cloud(solid: Mask) -> Pixels:
    # The top is nearly flat, since the frog stands on the square and not on the puffs.
    puff, crest = by_column("3211000000001123"), by_column("2110000000000112")
    sides = np.minimum(cover(solid.T), cover(solid.T, -1)).T
    down, up = cover(solid), cover(solid, -1)
    solid = solid & (down > crest) & (up > puff) & (sides > crest.T)
    return paint(
        repeated(BILLOWS),
        (down <= 10 - puff, "x"),
        (down <= 7 - puff, "w"),
        (rim(solid, 4, 0) | (up <= 5 + 2 * puff), "P"),
        (rim(solid, 2, 0) | (up <= 3 + puff), "p"),
        (depth(solid) == 1, "U"),
        (rim(solid, 0, 1) | rim(solid, 1, 0), "u"),
        (~solid, "."),
    )


def wall(solid: Mask) -> Pixels:
    picture = recoloured(repeated(np.roll(STONES, (5, 3), (0, 1))), "ghi", "Fff")
    return paint(picture, (depth(solid) == 1, "F"), (~solid, "."))


def patch(mask: int, radius: int) -> Mask:
    solid = PATCH.box(TILE, TILE, TILE, TILE, radius)
    for bit, (x, y) in enumerate(NEIGHBOURS):
        if mask >> bit & 1:
            solid |= PATCH.box((1 + x) * TILE, (1 + y) * TILE, TILE, TILE)
            if bit % 2 == 0:
                # A side that touches a neighbour has square corners.
                solid |= PATCH.box(TILE + x * TILE // 2, TILE + y * TILE // 2, TILE, TILE)
    return solid


def autotiles(painter: Painter, radius: int) -> Pixels:
    cells = [
        blank(TILE, TILE) if mask < 0 else painter(patch(mask, radius))[MIDDLE]
        for row in LAYOUT
        for mask in row
    ]
    return sheet(cells, len(LAYOUT[0]))


def slopes(painter: Painter) -> list[Pixels]:
    """Rising, falling, and then the cells that go under each."""
    rising = PATCH.x + PATCH.y >= 3 * TILE - 1
    under = PATCH.x + PATCH.y >= 2 * TILE - 1
    return [painter(solid)[MIDDLE] for solid in (rising, np.fliplr(rising), under, np.fliplr(under))]
