"""The astronaut: from the side for planets, and from the front and back too for rooms."""

from hopper.aseprite import Tag
from hopper.pixels import Pixels, blank, paint
from hopper.stencils import Stencils
from orbit.shading import GLASS, ORANGE, STEEL, WHITE, part

CUT = Stencils(20, 26)
Foot = tuple[int, int]
STRIDE: tuple[Foot, ...] = (3, 0), (1, 0), (-2, 0), (-3, 2), (-1, 2), (2, 2)


def side(near: Foot, far: Foot, bob: int = 0, jet: int = 0) -> Pixels:
    picture = blank(20, 26)
    if jet:
        paint(picture, (CUT.oval(4.5, 19, 2, 4 + jet), "o"), (CUT.oval(4.5, 19, 1, 2 + jet), "x"))
    part(picture, CUT.box(2, 11 + bob, 5, 8, 1), STEEL)
    for (x, lift), colours in (far, "rrs"), (near, ORANGE):
        part(picture, CUT.stroke((10, 19), (10 + x, 23 - lift), 1.6), colours)
        paint(picture, (CUT.box(8 + x, 23 - lift, 4, 2), "j" if colours == ORANGE else "h"))
    part(picture, CUT.box(6, 12 + bob, 8, 8 - bob, 2), ORANGE)
    hand = 10 - near[0], 17 + bob
    paint(picture, (CUT.stroke((9.5, 14.5 + bob), hand, 1.2), "r"), (CUT.oval(*hand, 1.5), "w"))
    part(picture, CUT.oval(10.5, 7.5 + bob, 6, 5.6), WHITE)
    visor = CUT.box(9, 5 + bob, 7, 6, 2)
    return paint(picture, (visor, "F"), (visor & (CUT.y > 8 + bob), "l"), (CUT.box(13, 6 + bob, 2, 1), "z"))


def facing(step: int, is_front: bool) -> Pixels:
    picture = blank(20, 26)
    for x, sign in (6, 1), (11, -1):
        lift = 2 * max(0, step * sign)
        part(picture, CUT.box(x, 18, 3, 7 - lift), ORANGE)
        paint(picture, (CUT.box(x, 23 - lift, 3, 2), "j"))
        part(picture, CUT.box(x - 3 * sign, 13 + step * sign, 3, 5, 1), ORANGE)
    part(picture, CUT.box(6, 12, 8, 8, 1), ORANGE)
    part(picture, CUT.oval(10, 7.5, 6, 5.6), WHITE)
    if not is_front:
        return part(picture, CUT.box(6, 12, 8, 7, 1), STEEL)
    visor = CUT.box(6, 5, 8, 6, 2)
    part(picture, CUT.box(8, 15, 4, 2), GLASS, lined=False)
    return paint(picture, (visor, "F"), (visor & (CUT.y > 8), "l"), (CUT.box(7, 6, 2, 1), "z"))


def astronaut() -> list[Tag]:
    return [
        Tag("idle", [side((-1, 0), (2, 0), bob) for bob in (0, 1)], 600),
        Tag("run", [side(STRIDE[i], STRIDE[i - 3], int(i % 3 == 1)) for i in range(6)], 80),
        Tag("fall", [side((-2, 1), (3, 2))], 100),
        Tag("fly", [side((-1, 0), (1, 1), jet=jet) for jet in (1, 3)], 60),
        Tag("stand", [facing(0, True)], 100),
        Tag("down", [facing(step, True) for step in (1, 0, -1, 0)], 110),
        Tag("up", [facing(step, False) for step in (1, 0, -1, 0)], 110),
    ]
