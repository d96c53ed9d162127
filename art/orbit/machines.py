"""What is in a workshop, seen from above."""

import numpy as np

from hopper.pixels import TILE, Pixels, blank, paint, sheet
from hopper.stencils import Stencils
from orbit.shading import DARK, GLASS, ORANGE, STEEL, WHITE, part

CELL, BIG = Stencils(TILE, TILE), Stencils(32, 40)
BELT_FRAMES = 8


def belt(frame: int, is_bend: bool) -> Pixels:
    """It leaves to the right. A bend is entered from the top."""
    x, y = np.broadcast_arrays(CELL.x + 0.5, CELL.y + 0.5)
    along, across = x, abs(y - 8)
    if is_bend:
        along, across = np.arctan2(y, 16 - x) * 32 / np.pi, abs(np.hypot(16 - x, y) - 8)
    tread = np.floor(along + 0.6 * across - frame) % 8
    return paint(
        blank(TILE, TILE),
        (across < 8, "k"),
        (across < 7, "o"),
        ((across < 7) & (along % 8 < 2), "c"),
        (across < 6, "k"),
        (across < 5, "f"),
        ((across < 5) & (tread < 2), "g"),
    )


def belts() -> Pixels:
    """Straight, then from the top, then from the bottom."""
    straight, bends = ([belt(i, is_bend) for i in range(BELT_FRAMES)] for is_bend in (False, True))
    return sheet([*straight, *bends, *(np.flipud(bend) for bend in bends)], BELT_FRAMES)


def smelter(frame: int) -> Pixels:
    picture = part(blank(32, 40), BIG.box(1, 10, 30, 29, 3), "Abc", 2)
    bricks = (BIG.y % 4 == 2) | ((BIG.x + (BIG.y + 1) // 4 * 4) % 8 == 0)
    paint(picture, (BIG.box(2, 23, 28, 15) & bricks, "A"))
    part(picture, BIG.box(1, 8, 30, 14, 3), STEEL, 2)
    part(picture, BIG.box(10, 4, 12, 13, 3), DARK, 3)
    part(picture, BIG.oval(16, 5, 7, 3.6), STEEL)
    paint(picture, (BIG.oval(16, 5, 4.5, 2), "s" if frame else "k"))
    mouth = BIG.box(8, 26, 16, 18, 6) & (BIG.y < 37)
    part(picture, mouth, "kkk")
    if frame:
        lick = 30 + 2 * np.sin(BIG.x * 1.3 + frame * 1.6)
        paint(picture, (mouth, "q"), *((mouth & (BIG.y > lick + 2 * i - 2), c) for i, c in enumerate("soyx")))
    return paint(picture, (BIG.box(4, 17, 2, 2) | BIG.box(25, 17, 2, 2), "f"))


def assembler(frame: int) -> Pixels:
    picture = part(blank(32, 40), BIG.box(1, 12, 30, 27, 3), "Flm", 2)
    part(picture, BIG.box(1, 7, 30, 23, 3), WHITE, 2)
    part(picture, BIG.box(6, 11, 20, 15, 2), "fFk")
    slide = (0, 0, 2, 4, 2)[frame]
    for x, way in (4, 1), (28, -1):
        arm = BIG.stroke((x, 14), (x + 2 * way, 5), 1.4) | BIG.stroke(
            (x + 2 * way, 5), (x + way * (5 + slide), 8), 1.2
        )
        part(picture, arm, ORANGE)
    for i in range(4):
        paint(picture, (BIG.box(5 + 4 * i, 33, 2, 2), "5" if i + 1 == frame else "1"))
    return paint(picture, (BIG.box(22, 32, 6, 5) & (BIG.y % 2 == 0), "k"))


def chest() -> Pixels:
    picture = part(blank(32, 40), BIG.box(1, 25, 14, 14, 1), "123")
    part(picture, BIG.box(1, 22, 14, 10, 1), "234")
    return part(picture, BIG.box(7, 31, 2, 3), "oyx")


def machines() -> Pixels:
    """A row for each: at rest, and then four frames at work."""
    return sheet([*map(smelter, range(5)), *map(assembler, range(5)), *[chest()] * 5], 5)


def floor(variant: int) -> Pixels:
    picture = paint(blank(TILE, TILE), (CELL.box(0, 0, 16, 16), "g"), (CELL.box(0, 0, 15, 15), "h"))
    marks = (
        CELL.nothing(),
        (CELL.x % 10 == 2) & (CELL.y % 10 == 2),
        CELL.box(3, 3, 9, 9) & (CELL.y % 2 == 1),
        CELL.stroke((4, 10), (7, 8), 0.5),
    )
    return paint(picture, (marks[variant], "g"))


def wall(has_window: bool) -> Pixels:
    picture = part(blank(TILE, TILE), CELL.box(0, -2, 16, 18), WHITE, lined=False)
    paint(picture, (CELL.box(0, 11, 16, 2), "r"), (CELL.box(0, 14, 16, 2), "G"), (CELL.box(0, 0, 16, 1), "h"))
    return part(picture, CELL.box(3, 3, 10, 6, 1), GLASS) if has_window else picture


def hatch(colours: str) -> Pixels:
    picture = part(blank(TILE, TILE), CELL.box(1, 1, 14, 14, 1), colours)
    arrow = (abs(CELL.y - 7.5) < 12 - CELL.x) & (CELL.x > 6) | CELL.box(4, 6, 4, 4)
    return paint(picture, (arrow, "w"))


def room() -> Pixels:
    """Four floors; two walls, a wall's top and the doorway; the hatches in and out; and a clear cell."""
    top = part(blank(TILE, TILE), CELL.box(0, 0, 16, 16), DARK, lined=False)
    door = paint(floor(0), (CELL.box(0, 8, 16, 8), "y"), ((CELL.y > 7) & ((CELL.x + CELL.y) % 8 < 4), "F"))
    hatches = hatch("234"), hatch("rso")
    return sheet([*map(floor, range(4)), wall(False), wall(True), top, door, *hatches, blank(TILE, TILE)], 4)


ALL = belts, machines, room
