"""The faces of whole blocks. Those that are grey take their colour from the recipe."""

import numpy as np

from arrays import Floats, Rng, floats
from burrow.tiles import INSET, RADIUS, SIZE, X, Y, cells, cobbled, noise, over, ramp, relief

EARTH = "#35262c #483234 #5c403c #705044 #86624e #9c785c"
ROCK = "#2c2c40 #3c3e54 #4e526a #626880 #787f96 #949cae"
MOSS = "#1c4440 #245844 #30704a #448850 #62a258 #8cc068"
WOOD = "#38241e #523428 #704a32 #8e6440 #ac8254 #c8a470"
GREY = "#707070 #8c8c8c #a8a8a8 #c4c4c4 #e0e0e0 #ffffff"


def soil(rng: Rng) -> Floats:
    clods, pebbles = cells(rng, 4, 4, 0.45), cells(rng, 3, 4, 0.45, 1.3)
    ground = ramp(
        0.46 + 0.07 * clods.shade + 0.13 * relief(np.minimum(clods.gap, 3) / 3) + 0.07 * noise(rng, 3, 2),
        EARTH,
    )
    bump = floats(np.maximum(2.4 - pebbles.distance, 0) * (pebbles.shade > 0.3))
    return over(ground, bump > 0, ramp(0.5 + 0.25 * relief(bump), "#504048 #706068 #908080 #a89c94"))


def stone(rng: Rng) -> Floats:
    return cobbled(rng, cells(rng, 2, 4, 0.35, 1.5), ROCK)


def clay(rng: Rng) -> Floats:
    """Pellets, as ants build with."""
    return cobbled(rng, cells(rng, 3, 4, 0.22, 1.2), "#43302e #5c4036 #78543e #906848 #a87e56 #c09868")


def paving(rng: Rng) -> Floats:
    return cobbled(rng, cells(rng, 2, 2, 0.12), "#4c4040 #685850 #847060 #9c8870 #b4a080 #ccb894")


def moss(rng: Rng) -> Floats:
    tufts = noise(rng, 3.5)
    return ramp(0.52 + 0.07 * noise(rng, 8) + 0.075 * relief(tufts) + 0.05 * noise(rng, 1, 2), MOSS)


def moss_side(rng: Rng) -> Floats:
    hem = 11 + 3 * noise(rng, 3)[0]
    ground = soil(rng)
    ground[..., :3] *= np.where(hem + 2 > Y, 0.65, 1)[..., None]
    return over(ground, hem > Y, moss(rng))


def bark(rng: Rng) -> Floats:
    grain = noise(rng, 3, 22)
    return ramp(0.3 + 0.2 * abs(grain) + 0.09 * relief(grain) + 0.03 * noise(rng, 1, 3), WOOD)


def stem(rng: Rng) -> Floats:
    return ramp(0.62 + 0.14 * noise(rng, 2, 24), "#8c8490 #aca0a4 #c8bcb4 #e0d4c4 #f4ecd8")


def cap(rng: Rng) -> Floats:
    spots = cells(rng, 2, 2, 0.3)
    skin = ramp(0.3 + 0.08 * noise(rng, 6), GREY)
    return over(skin, spots.distance < 3.4 + 2 * spots.shade, ramp(1.1 - spots.distance / 14, GREY))


def gills(rng: Rng) -> Floats:
    return ramp(0.62 + 0.3 * np.sin((X + 0.6 * noise(rng, 12)) * np.pi / 2.667), GREY)


def crystal(rng: Rng) -> Floats:
    facets = cells(rng, 2, 2, 0.45)
    value = 0.45 + 0.25 * facets.shade + 0.35 * (facets.gap < 1.2) + 0.25 * (1 - RADIUS / 12)
    return ramp(np.where(INSET < 1.5, 0.95, value), GREY)


def vein(rng: Rng) -> Floats:
    gems = cells(rng, 3, 3, 0.4)
    glitter = ramp(1 - gems.distance / 7 + 0.1 * relief(gems.gap), "#3060b0 #50a0e8 #98e0ff #f0ffff")
    return over(stone(rng), (gems.shade > -0.3) & (gems.gap > 3), glitter)


def amber(rng: Rng) -> Floats:
    drops = cells(rng, 2, 2, 0.4)
    value = 0.85 - drops.distance / 18 + 0.06 * noise(rng, 4) - 0.15 * (drops.gap < 1.5)
    return ramp(value, "#a04810 #d07018 #f09c28 #ffc850 #fff0a8")


def comb(rng: Rng) -> Floats:
    pots = cells(rng, 2, 2, 0)
    honey = ramp(0.9 - pots.distance / 12 + 0.15 * pots.shade, "#a85810 #e08c20 #ffc040 #ffe898")
    return over(ramp(0.6 + 0.15 * relief(pots.gap), WOOD), pots.gap > 3, honey)


def water(rng: Rng) -> Floats:
    ripples = cells(rng, 2, 3, 0.4).gap + 0.7 * noise(rng, 5)
    return ramp(
        0.35 + 0.35 * (ripples < 1.2) + 0.07 * noise(rng, 9), "#1c6890 #2888a8 #40a8c0 #70d0d8 #b0f0f0"
    )


def glass(_: Rng) -> Floats:
    streak = (abs(X + Y - 22) < 2) | (abs(X + Y - 29) < 0.8)
    return ramp(
        0.5 + 0.5 * streak,
        "#88c0c8 #b8e4e4 #ffffff",
        0.16 + 0.22 * (streak & (INSET > 4)) + 0.3 * (INSET < 1),
    )


def sugar(rng: Rng) -> Floats:
    grains = cells(rng, 8, 8, 0.5)
    value = 0.72 + 0.18 * grains.shade + 0.16 * relief(np.minimum(INSET, 2.5)) - 0.3 * (INSET < 1)
    return ramp(value, "#a8a8c8 #c8c8e0 #e4e0f0 #f8f4f8 #ffffff")


def cork(rng: Rng) -> Floats:
    crumbs = cells(rng, 6, 6, 0.5)
    value = 0.66 + 0.17 * crumbs.shade - 0.4 * (noise(rng, 2) > 1.5) - 0.35 * (INSET < 1.5)
    return ramp(value, "#704420 #9c6830 #c48c48 #e0b068 #f4d090")


def lantern(_: Rng) -> Floats:
    """A glowing pod in a cage of ribs."""
    rib = (INSET < 2) | (abs(np.hypot((X - 16) * 2, Y - 16) - 15) < 1)
    return over(
        ramp(1.15 - RADIUS / 20, "#e08828 #ffb840 #ffe080 #fffce0"), rib, ramp(0.55 + 0.04 * INSET, WOOD)
    )


def socket(rng: Rng) -> Floats:
    ring = (abs(RADIUS - 10) < 1.3) | (abs(X - 16) + abs(Y - 16) < 5) | (INSET < 1.5)
    return over(ramp(0.25 + 0.05 * noise(rng, 4), ROCK), ring, ramp(0.9 - Y / 100, "#a08040 #e0c070 #fff4c0"))


def glaze(rng: Rng) -> Floats:
    return ramp(0.86 + 0.03 * noise(rng, 10) - 0.14 * (INSET < 1), GREY)


def willow(rng: Rng) -> Floats:
    """The band of flowers round a teacup."""
    petals = 7.5 + 3 * np.cos(6 * np.arctan2(Y - 16, X - 16))
    pattern = ((petals > RADIUS) & (RADIUS > 2.5)) | (abs(abs(Y - 16) - 14) < 1)
    return over(glaze(rng), pattern, ramp(RADIUS / 14, "#5888e0 #3058b8 #203c90"))


def rubble(rng: Rng) -> Floats:
    return cobbled(rng, cells(rng, 2, 2, 0.45), "#282428 #484044 #686064 #8c8484 #b0a8a0 #d0c8bc")


def seeds(rng: Rng) -> Floats:
    return cobbled(rng, cells(rng, 3, 6, 0.25, 1.8), "#4c3018 #886028 #b88c38 #d8b050 #f0d478")


def foliage(rng: Rng) -> Floats:
    leaves = cells(rng, 4, 4, 0.4, 1.3)
    value = 0.6 + 0.2 * leaves.shade + 0.08 * relief(leaves.gap)
    return ramp(value, MOSS, (leaves.gap > 1.4) & (leaves.shade > -0.8))


def silk(rng: Rng) -> Floats:
    threads = cells(rng, 3, 3, 0.5).gap < 1.1
    return ramp(0.8 + 0.15 * noise(rng, SIZE / 4), GREY, threads)


ALL = (
    *(soil, stone, clay, paving, moss, moss_side, bark, stem),
    *(cap, gills, crystal, vein, amber, comb, water, glass),
    *(sugar, cork, lantern, socket, glaze, willow, rubble, seeds),
    *(foliage, silk),
)
