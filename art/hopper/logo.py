"""The title. Its O is the frog."""

import numpy as np

from hopper.pixels import Pixels, blank, paint, stamp
from hopper.stencils import Mask, Stencils, grown, moved, rim

CUT = Stencils(46, 56)


def letters() -> dict[str, Mask]:
    def box(x: int, y: int, width: int, height: int, radius: float = 3) -> Mask:
        return CUT.box(x + 4, y + 10, width, height, radius)

    stem = box(0, 0, 11, 36)
    bowl = (box(0, 0, 28, 25, 11) | box(0, 0, 16, 25)) & ~box(11, 8, 7, 8)
    return {
        "H": stem | box(18, 0, 11, 36) | box(0, 13, 29, 10),
        "O": box(0, 2, 36, 34, 14) | CUT.oval(13, 12, 7.5) | CUT.oval(31, 12, 7.5),
        "P": stem | bowl,
        "E": stem | box(0, 0, 26, 10) | box(0, 14, 22, 8) | box(0, 26, 26, 10),
        "R": stem | bowl | CUT.stroke((23, 32), (29, 41), 4.8),
    }


def block(face: Mask) -> Pixels:
    side = face | moved(face, 0, 2) | moved(face, 0, 4)
    ripple = CUT.y + np.round(1.2 * np.sin(CUT.x / 2.5))
    return paint(
        blank(CUT.width, CUT.height),
        (grown(grown(side)), "k"),
        (side, "1"),
        (face | moved(face, 0, 2), "2"),
        (face, "3"),
        (face & (ripple < 35), "4"),
        (face & (ripple < 17), "5"),
        (rim(face, -1, 0) & (ripple < 35), "5"),
        (rim(face, 0, -1), "w"),
    )


def frog_face(face: Mask) -> Pixels:
    picture = block(face)
    for x in 13, 31:
        paint(
            picture,
            (CUT.oval(x, 14, 5.6), "3"),
            (CUT.oval(x, 13, 5.2), "w"),
            (CUT.box(x - 2, 10, 5, 7, 2), "k"),
            (CUT.box(x - 1, 11, 2, 2), "w"),
        )
    mouth = CUT.oval(22, 24, 9, 10) & (CUT.y >= 24)
    scarf = CUT.oval(22, 33, 20, 13) & ~CUT.oval(22, 28, 22, 11) & (CUT.y > 33)
    knot = CUT.oval(29, 43, 3.6)
    ends = CUT.stroke((29, 44), (26, 49), 2.4) | CUT.stroke((30, 44), (36, 48), 2.4)
    return paint(
        picture,
        (CUT.oval(9, 24, 3, 2) | CUT.oval(35, 24, 3, 2), "p"),
        (mouth, "k"),
        (mouth & CUT.oval(22, 33, 5, 4) & ~rim(mouth, 0, 1), "s"),
        (grown(grown(ends)) & (CUT.y > 44), "k"),
        (scarf, "r"),
        (rim(scarf, 0, -2), "s"),
        (rim(scarf, 0, 1), "q"),
        (ends, "r"),
        (rim(ends, 0, 1) | grown(knot), "q"),
        (knot, "r"),
        (rim(knot, -1, -1), "s"),
    )


def logo() -> Pixels:
    shapes, picture = letters(), blank(200, 56)
    for name, x, y in zip("HOPPER", (0, 32, 71, 102, 133, 162), (1, -1, 1, -2, 1, -1), strict=True):
        stamp(picture, (frog_face if name == "O" else block)(shapes[name]), x, y)
    # A pale edge lifts it off dark skies too.
    drawn = picture != 0
    return paint(picture, (grown(drawn) & ~drawn, "x"))
