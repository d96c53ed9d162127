"""Leaves in clumps, for bushes and trees both near and far."""

import math
from collections.abc import Iterable, Sequence

from hopper.pixels import Pixels
from hopper.stencils import Mask, Stencils

Clump = tuple[float, float, float]


def scalloped(cut: Stencils, x: float, y: float, radius: float) -> Mask:
    lobe = min(max(radius / 3, 1.8), 3.6)
    count = max(5, round(math.tau * (radius - lobe) / (1.7 * lobe)))
    shape = cut.oval(x, y, radius - lobe / 2)
    for i in range(count):
        angle = x + i * math.tau / count
        at = round(x + (radius - lobe) * math.cos(angle)), round(y + (radius - lobe) * math.sin(angle))
        shape |= cut.oval(*at, lobe)
    return shape


def leaves(picture: Pixels, cut: Stencils, clumps: Iterable[Clump], colours: Sequence[int]) -> None:
    """Clumps go from back to front and colours from dark to light. The light comes from the upper left."""
    for x, y, radius in clumps:
        whole = scalloped(cut, x, y, radius)
        for i, colour in enumerate(colours):
            lit = scalloped(
                cut, x - 0.13 * i * radius, y - 0.21 * i * radius, radius * (1 - 0.04 * i - 0.055 * i * i)
            )
            picture[whole & lit] = colour
