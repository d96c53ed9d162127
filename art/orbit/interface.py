"""The pictures of the UI, which are enlarged here so that they stay square on any screen."""

import numpy as np

from hopper.pixels import Pixels, blank, outlined, paint, sheet, stamp, standing
from hopper.stencils import Stencils, grown, moved, rim
from orbit import buildings, machines
from orbit.items import items
from orbit.shading import dithered, enlarged, part


def frame(colours: str) -> Pixels:
    cut = Stencils(12, 12)
    return enlarged(part(blank(12, 12), cut.box(1, 1, 10, 10, 2), colours), 2)


def panel() -> Pixels:
    return frame("fFg")


def button() -> Pixels:
    return frame("fGh")


def button_lit() -> Pixels:
    return frame("qro")


def icons() -> Pixels:
    return enlarged(items(), 6)


def tools() -> Pixels:
    """In the order of `base/catalog.luau`."""

    def halved(picture: Pixels, times: int = 2) -> Pixels:
        return outlined(standing(picture[1::times, 1::times], 40, 40, 2))

    cells = [
        halved(buildings.workshop_frame(1), 3),
        halved(buildings.drill_frame(0)),
        standing(buildings.solar_frame(18), 40, 40),
        halved(buildings.beacon_frame(0), 3),
        standing(enlarged(machines.belt(0, False), 2), 40, 40, 4),
        standing(machines.smelter(1), 40, 40),
        standing(machines.assembler(1), 40, 40),
        standing(enlarged(machines.chest()[21:, :16], 2), 40, 40),
    ]
    return enlarged(sheet(cells, 8), 3)


def arrow() -> Pixels:
    cut = Stencils(13, 14)
    shape = (abs(cut.x - 6) < 13 - cut.y) & (cut.y > 6) & (abs(cut.x - 6) < 6) | cut.box(4, 1, 5, 7)
    return part(blank(13, 14), shape, "oyx")


def logo() -> Pixels:
    """Its O is a ringed planet."""
    cut, picture = Stencils(184, 56), blank(184, 56)

    def bowl(x: int, y: int, width: int, height: int) -> np.ndarray:
        return (cut.box(x, y, width, height, 8) | cut.box(x, y, 12, height)) & ~cut.box(
            x + 9, y + 7, width - 18, height - 14
        )

    face = cut.box(66, 10, 9, 34) | bowl(66, 10, 27, 22) | cut.stroke((81, 30), (89, 41), 4.6) & (cut.y < 44)
    face |= bowl(99, 10, 25, 20) | bowl(99, 23, 27, 21) | cut.box(132, 10, 9, 34)
    face |= cut.box(147, 10, 29, 9) | cut.box(157, 10, 9, 34)
    side = face | moved(face, 0, 2) | moved(face, 0, 4)
    paint(picture, (grown(side), "k"), (side, "q"))
    picture[face] = dithered((44 - cut.y) / 34 + np.zeros(184), "soyx")[face]
    paint(picture, (rim(face, 0, -1), "w"))

    x, y = cut.right_of(33), cut.y - 28.5
    ellipse = np.hypot((x - 0.35 * y) / 30, (y + 0.35 * x) / 9)
    ring, globe = (ellipse < 1) & (ellipse > 0.74), cut.oval(33, 29, 19)
    light = 1.1 - np.hypot(x + 8, y + 8) / 28
    is_land = np.sin(x / 4 + 2 * np.sin(y / 5)) + np.sin(y / 3.5 + 1) > 0.5
    part(picture, ring, "oyx")
    stamp(
        picture,
        outlined(np.where(globe, np.where(is_land, dithered(light, "12345"), dithered(light, "Flmn")), 0)),
        0,
        0,
    )
    front = y + 0.35 * x > 0
    paint(picture, (grown(ring) & front, "k"), (ring & front, "y"), (rim(ring, 0, 1) & front, "o"))
    return enlarged(picture, 3)


ALL = panel, button, button_lit, icons, tools, arrow, logo
