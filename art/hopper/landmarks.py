"""The big pieces of scenery. Each stands on its bottom row."""

import numpy as np

from hopper.foliage import leaves
from hopper.palette import ramp
from hopper.pixels import Pixels, blank, grid, outlined, paint, stamp
from hopper.stencils import Stencils, grown, moved, rim


def goal() -> Pixels:
    """The frog's home: a stump with a lily pad for a roof."""
    cut, picture = Stencils(48, 48), blank(48, 48)
    flare = 15 + np.maximum(cut.y - 38, 0) ** 2 / 16
    stump = (np.abs(cut.right_of(24)) < flare) & (cut.y > 17)
    bark = cut.box(12, 38, 1, 8) | cut.box(35, 37, 1, 7) | cut.box(14, 27, 1, 4) | cut.box(32, 41, 1, 7)
    door = cut.box(18, 31, 12, 30, 6)
    frame = grown(grown(door))
    pad = (cut.oval(24, 21, 23, 12) & (cut.y < 21)) | cut.oval(24, 20, 23, 4.5)
    pad &= ~((np.abs(cut.right_of(33) - (cut.y - 20) * 0.5) < (cut.y - 17) * 0.4) & (cut.y > 17))
    veins = cut.nothing()
    for end in (6, 19), (15, 21), (25, 22), (41, 18):
        veins |= cut.stroke((24, 10), end, 0.55)
    paint(
        picture,
        (stump, "d"),
        (stump & (rim(stump, 6, 0) | bark), "c"),
        (rim(stump, 2, 0), "b"),
        (rim(stump, -2, 0), "e"),
        (stump & moved(pad, 0, 3), "b"),
        (grown(frame), "a"),
        (frame, "e"),
        (grown(door), "b"),
        (door, "o"),
        (cut.box(19, 33, 10, 30, 5), "y"),
        (cut.box(21, 36, 6, 30, 3), "x"),
        (grown(pad), "1"),
        (pad, "3"),
        (pad & cut.oval(20, 14, 19, 7), "4"),
        (rim(pad, 0, -1) & (cut.x < 26), "5"),
        (pad & veins, "3"),
        (rim(pad, 0, 2), "2"),
    )
    lotus = grid("""
        .................
        ........w........
        ....w..wPP..w....
        ....wP.wPp.PP....
        .w..PPpPPpPPp..P.
        .PPP.PpPPpPp.PPp.
        ..PPPpUyyyUpPPp..
        ...ppPPpppPPpU...
        .....UpppppU.....
        .................
    """)
    lantern = grid("""
        ...a...
        ...a...
        ...a...
        ..aaa..
        .adcba.
        .ayxya.
        .ayxya.
        .aoyoa.
        ..aaa..
    """)
    picture = outlined(picture * (stump | pad), "a")
    stamp(picture, outlined(lotus, "q"), 16, 2)
    stamp(picture, lantern, 1, 23)
    return picture


def tree() -> Pixels:
    cut, picture = Stencils(64, 80), blank(64, 80)
    flare = 4 + np.maximum(cut.y - 68, 0) ** 2 / 22
    trunk = (np.abs(cut.right_of(32) - 1.5 * np.sin(cut.y / 9)) < flare) & (cut.y > 36)
    wood = trunk | cut.stroke((31, 59), (17, 44), 2) | cut.stroke((33, 55), (46, 42), 2)
    bark = cut.box(32, 58, 1, 6) | cut.box(31, 72, 1, 6) | cut.box(35, 75, 1, 5)
    paint(
        picture,
        (wood, "c"),
        (rim(wood, -2, 0), "d"),
        (rim(wood, 3, 0) | bark | (wood & (cut.y < 53)), "b"),
        (cut.oval(33, 67, 1.6, 2.4), "a"),
    )
    picture = outlined(picture, "a")
    crown = blank(64, 80)
    leaves(crown, cut, [(32, 38, 13), (47, 39, 10), (17, 40, 10)], ramp("12"))
    leaves(crown, cut, [(51, 31, 11), (12, 32, 11), (44, 19, 13)], ramp("234"))
    leaves(crown, cut, [(30, 14, 13), (18, 22, 12)], ramp("2345"))
    leaves(crown, cut, [(40, 34, 10), (27, 31, 11)], ramp("234"))
    stamp(picture, outlined(crown, "1"), 0, 0)
    apple = grid(".sr.\nsxrr\nsrrq\n.qq.")
    for x, y in (14, 35), (45, 22), (33, 37), (26, 17):
        stamp(picture, apple, x, y)
    return picture


def toadstool() -> Pixels:
    """Blue enough to pass for glowing in the cave."""
    cut, picture = Stencils(40, 56), blank(40, 56)
    flare = 3 + np.maximum(cut.y - 36, 0) ** 2 / 110
    stalk = (np.abs(cut.right_of(20) - 2 * np.sin((cut.y - 20) / 8)) < flare) & (cut.y > 18)
    collar = cut.oval(22, 33, 6, 4) & (cut.y < 33)
    cap = (cut.oval(20, 19, 19, 18) & (cut.y < 18)) | cut.oval(20, 17, 19, 3)
    gills = cut.oval(20, 20, 16, 4.5)
    spots = cut.oval(12, 9, 3.5, 2.6) | cut.oval(25, 6, 2.5, 2) | cut.oval(21, 14, 3, 2.2)
    spots |= cut.oval(32, 13, 2.2) | cut.oval(6, 15, 1.6)
    paint(
        picture,
        (gills, "u"),
        (gills & (cut.x % 3 == 0), "t"),
        (stalk, "j"),
        (rim(stalk, -2, 0), "z"),
        (rim(stalk, 2, 0) | (stalk & (cut.y < 26)), "i"),
        (stalk & moved(collar, 0, 2), "h"),
        (collar, "z"),
        (rim(collar, 3, 0), "j"),
        (cap, "l"),
        (cap & cut.oval(18, 9, 19, 9.5), "m"),
        (cap & cut.oval(14, 5, 12, 7), "n"),
        (cap & spots, "z"),
    )
    return outlined(picture)
