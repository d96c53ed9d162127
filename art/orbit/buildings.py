"""What is built on a planet, seen from the side."""

from hopper.aseprite import Tag
from hopper.pixels import Pixels, blank, paint
from hopper.stencils import Stencils
from orbit.shading import DARK, GLASS, ORANGE, STEEL, WHITE, part


def workshop_frame(frame: int) -> Pixels:
    cut, picture = Stencils(96, 72), blank(96, 72)
    part(picture, cut.box(56, 10, 8, 24), STEEL, 2)
    part(picture, cut.box(54, 8, 12, 4), ORANGE)
    part(picture, cut.box(14, 8, 3, 28), STEEL)
    part(picture, (abs(cut.right_of(15.5)) < 10 - (cut.y - 16) / 1.5) & cut.box(0, 16, 40, 10), ORANGE, 3)
    part(picture, cut.oval(15.5, 7, 4), DARK)
    hall = cut.box(4, 28, 72, 70, 14)
    part(picture, hall, WHITE, 4)
    paint(picture, (hall & (cut.x % 12 == 10) & (cut.y > 38), "i"))
    part(picture, hall & (cut.y < 38), "qrs", 4)
    paint(picture, (hall & (cut.y < 37) & (cut.y > 29) & (cut.x % 6 == 1), "q"))
    part(picture, cut.box(2, 66, 76, 6), DARK)
    for x in 11, 55:
        part(picture, cut.box(x, 45, 14, 10, 2), "oyx" if frame else GLASS, 2)
        paint(picture, (cut.box(x + 6, 45, 1, 10), "k"))
    part(picture, cut.box(30, 43, 20, 40, 5), ORANGE)
    part(picture, cut.box(33, 46, 14, 40, 3), "fGg")
    paint(picture, (cut.box(40, 46, 1, 26), "k"), (cut.box(35, 51, 4, 5) | cut.box(42, 51, 4, 5), "n"))
    part(picture, cut.stroke((77, 48), (85, 54), 2.6), STEEL)
    part(picture, cut.box(80, 60, 15, 12), "bcd", 2)
    paint(picture, (cut.box(81, 65, 13, 1) | cut.box(83, 61, 1, 10) | cut.box(91, 61, 1, 10), "b"))
    return paint(picture, (cut.oval(15.5, 7, 1.6), "4" if frame == 1 else "2"))


def workshop() -> list[Tag]:
    return [Tag("idle", [workshop_frame(0)], 100), Tag("work", [workshop_frame(1), workshop_frame(2)], 400)]


def drill_frame(frame: int) -> Pixels:
    cut, picture = Stencils(32, 56), blank(32, 56)
    for y in 14, 26, 38:
        spread = 4 + y / 7
        for way in -1, 1:
            paint(picture, (cut.stroke((16 - way * spread, y), (16 + way * (spread + 2), y + 12), 0.7), "F"))
    bit = cut.box(13, 28, 6, 28)
    part(picture, bit, STEEL)
    paint(
        picture,
        (bit & ((cut.y + cut.x - frame) % 4 == 0), "w"),
        (bit & ((cut.y + cut.x - frame) % 4 == 1), "f"),
    )
    part(picture, cut.stroke((12, 9), (4, 53), 1.4) | cut.stroke((20, 9), (28, 53), 1.4), "oyx")
    y = 21 + (0, 1, 2, 1)[frame]
    part(picture, cut.box(8, y, 16, 12, 2), "qrs", 2)
    paint(picture, (cut.box(11, y + 4, 7, 5) & (cut.y % 2 == y % 2), "k"), (cut.box(20, y + 3, 2, 2), "y"))
    part(picture, cut.box(8, 9, 16, 3), STEEL)
    part(picture, cut.oval(16, 6, 4), DARK)
    part(picture, cut.box(1, 52, 9, 4) | cut.box(22, 52, 9, 4), DARK)
    return paint(picture, (cut.box(*((14, 4), (16, 4), (16, 6), (14, 6))[frame], 2, 2), "j"))


def drill() -> list[Tag]:
    return [Tag("idle", [drill_frame(0)], 100), Tag("work", [drill_frame(i) for i in range(4)], 70)]


def solar_frame(glint: int) -> Pixels:
    cut, picture = Stencils(32, 40), blank(32, 40)
    part(picture, cut.box(14, 16, 4, 22), STEEL)
    part(picture, cut.box(9, 35, 14, 5, 1), ORANGE)
    across = cut.x - (20 - cut.y) // 3
    panel = (across >= 2) & (across < 25) & (cut.y >= 3) & (cut.y < 22)
    part(picture, panel, WHITE)
    cells = (across >= 3) & (across < 24) & (cut.y >= 4) & (cut.y < 21)
    shine = abs(cut.x + cut.y - glint) < 3
    lines = (across % 7 == 2) | (cut.y % 6 == 3)
    return paint(picture, (cells, "l"), (cells & shine, "n"), (cells & lines, "m"))


def solar() -> list[Tag]:
    return [Tag("idle", [solar_frame(at) for at in (18, 25, 32, 39, 11)], (2400, 70, 70, 70, 70))]


def beacon_frame(frame: int) -> Pixels:
    cut, picture = Stencils(64, 112), blank(64, 112)
    off = abs(cut.right_of(32))
    part(picture, cut.oval(32, 112, 28, 38) & ~cut.oval(32, 114, 21, 30), "qrs", 2)
    tower = (off < 4 + (cut.y - 40) / 9) & (cut.y > 40)
    part(picture, tower, WHITE, 4)
    for i, y in enumerate((88, 72, 56)):
        part(picture, cut.box(17 + 2 * i, y, 30 - 4 * i, 5, 2), "vpw" if i == frame % 3 else "tuv")
    part(picture, cut.oval(32, 22, 21) & ~cut.oval(32, 18, 17, 19) & (cut.y > 8), "cdy", 2)
    lift = (0, 1, 2, 2, 1, 0)[frame]
    gem = 1.7 * off + abs(cut.y - 18 + lift) < 14
    part(picture, gem, "uvw", 5)
    paint(picture, (gem & (1.7 * off + abs(cut.y - 17 + lift) < 6), "w"))
    return part(picture, cut.box(2, 105, 60, 7, 2), DARK)


def beacon() -> list[Tag]:
    return [Tag("idle", [beacon_frame(i) for i in range(6)], 130)]


ALL = workshop, drill, solar, beacon
