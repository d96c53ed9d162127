"""Trees, two variants of each, which stand on the middle of their frame's bottom edge."""

import numpy as np

from hopper.foliage import leaves
from hopper.palette import ramp
from hopper.pixels import Pixels, blank, outlined, paint, sheet
from hopper.stencils import Stencils, moved, rim
from orbit.shading import part

CUT = Stencils(64, 80)


def broadleaf(top: int, colours: str) -> Pixels:
    picture = blank(64, 80)
    wood = CUT.stroke((32, 80), (33, top + 24), 2.8) | CUT.oval(32, 81, 6, 5)
    wood |= CUT.stroke((32, top + 48), (20, top + 32), 1.5) | CUT.stroke((33, top + 44), (45, top + 30), 1.5)
    part(picture, wood, "Abc", 2, lined=False)
    clumps = (32, 13, 12), (19, 21, 11), (45, 20, 11), (12, 31, 9), (52, 31, 9), (39, 30, 11), (25, 31, 10)
    leaves(picture, CUT, [(x, top + y, radius) for x, y, radius in clumps], ramp(colours))
    return outlined(picture, "1" if colours[0] == "2" else "a")


def pine(top: int, colours: str, tips: str) -> Pixels:
    picture = part(blank(64, 80), CUT.box(30, 60, 5, 20), "aAb", lined=False)
    for y in range(54, top - 1, -10):
        hem = y + 17 - np.abs(CUT.x % 6 - 3)
        tier = (abs(CUT.x - 32) <= (CUT.y - y) * (0.55 + (y - top) / 90)) & (CUT.y <= hem)
        paint(picture, (moved(tier, 0, 2) & (picture != 0), "1"))
        part(picture, tier, colours, 4, lined=False)
        paint(picture, (rim(tier, 0, -4) & (CUT.x < 37), tips))
    return outlined(picture)


def cactus(top: int) -> Pixels:
    body = CUT.box(28, top, 9, 90, 4)
    for x, y in (21, top + 20), (43, top + 14):
        body |= CUT.stroke((32, y), (x, y), 2.6) | CUT.stroke((x, y), (x, y - 9), 2.8)
    picture = part(blank(64, 80), body, "234", 3)
    spines = body & (CUT.x % 4 == 2) & ((CUT.y + CUT.x) % 5 == 0)
    return paint(picture, (spines, "5"), (CUT.oval(32, top - 1, 2.5, 2), "p"))


def mushroom(top: int, colours: str) -> Pixels:
    picture = part(blank(64, 80), CUT.stroke((32, 80), (34, top + 12), 3.5), "UPQ", 2)
    part(picture, CUT.oval(33, top + 19, 19, 4), "tUU")
    cap = CUT.oval(33, top + 18, 23, 17) & (CUT.y < top + 19)
    part(picture, cap, colours, 4)
    for x, y, radius in (24, 9, 3.5), (38, 6, 2.5), (44, 13, 3), (16, 15, 2), (32, 14, 2):
        paint(picture, (CUT.oval(x, top + y, radius, 0.7 * radius) & cap, "z"))
    return picture


def spire(top: int, colours: str) -> Pixels:
    picture = blank(64, 80)
    for x, y, width in (23, top + 20, 4), (41, top + 13, 5), (32, top, 6):
        lean = CUT.x - x - (x - 32) * (80 - CUT.y) / 60
        part(picture, abs(lean) <= np.minimum((CUT.y - y) / 1.8, width), colours, width - 1)
    return picture


def trees() -> Pixels:
    cells = (
        (broadleaf(2, "2345"), broadleaf(16, "2345")),
        (broadleaf(8, "rsoy"), broadleaf(14, "UpPQ")),
        (pine(4, "123", "4"), pine(24, "123", "4")),
        (cactus(38), cactus(48)),
        (pine(4, "112", "w"), pine(24, "112", "w")),
        (spire(30, "mnw"), spire(44, "mnz")),
        (mushroom(14, "tuv"), mushroom(38, "lmn")),
        (spire(34, "aqs"), spire(48, "aqr")),
    )
    return sheet([cell for pair in cells for cell in pair], 8)
