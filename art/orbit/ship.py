"""The ship, and the flame that hangs from its nozzle."""

import numpy as np

from hopper.aseprite import Tag
from hopper.pixels import Pixels, blank, paint
from hopper.stencils import Stencils, grown
from orbit.shading import DARK, GLASS, STEEL, dithered, part


def ship() -> Pixels:
    cut, picture = Stencils(48, 72), blank(48, 72)
    off = cut.right_of(24)
    part(picture, (abs(off) < 4 + (cut.y - 58) / 2) & cut.box(0, 58, 48, 8), DARK)
    fins = cut.oval(24, 66, 21, 27) & ~cut.oval(24, 73, 16, 17) & (cut.y < 70)
    part(picture, fins, "qrs", 2)
    part(picture, cut.box(1, 69, 9, 2) | cut.box(38, 69, 9, 2), STEEL)
    width = np.maximum(13.5 * (1 - ((cut.y - 37) / 36.5) ** 2), 0.01)
    hull = (abs(off) <= width) & (cut.y < 60)
    light = 1 - 0.72 * abs(off / width + 0.35)
    red = (cut.y < 16 - off**2 / 30) | (abs(cut.y - 53 + off**2 / 60) < 2)
    paint(picture, (grown(hull), "k"))
    picture[hull] = np.where(red, dithered(light, "qrrs"), dithered(light, "hijww"))[hull]
    part(picture, cut.oval(24, 28, 7), "cdy")
    part(picture, cut.oval(24, 28, 4.4), GLASS, 2)
    part(picture, cut.box(23, 46, 2, 20), "qrs")
    rivets = hull & (cut.y == 41) & (cut.x % 4 == 1)
    return paint(picture, (cut.box(22, 26, 2, 2), "w"), (rivets, "h"))


def flame() -> list[Tag]:
    cut = Stencils(20, 48)

    def frame(length: int, sway: int) -> Pixels:
        off = abs(cut.right_of(10) + np.sin(cut.y / 4 + sway) * cut.y / 40)
        along = cut.y / length
        width = 8 * (1 - along) * np.minimum(1, 0.7 + 2 * along) * 1.15
        coats = [
            (off < width - inset, colour) for inset, colour in ((0, "s"), (1.3, "o"), (2.8, "y"), (4.5, "w"))
        ]
        return paint(blank(20, 48), *coats)

    return [Tag("burn", [frame(length, 2 * i) for i, length in enumerate((44, 38, 47, 40))], 50)]
