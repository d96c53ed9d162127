"""Parallax layers. Their colours are the foreground's, faded into each level's air."""

import math
from collections.abc import Sequence

import numpy as np

from arrays import Floats
from hopper.foliage import leaves
from hopper.palette import rgb
from hopper.pixels import Pixels, blank
from hopper.stencils import Mask, Stencils

WIDTH, HEIGHT = 384, 216
CUT = Stencils(WIDTH, HEIGHT, wraps=True)


def colours(*codes: int) -> list[int]:
    return [rgb(code) for code in codes]


def bands(*stops: tuple[int, int]) -> Pixels:
    """Each stop is a colour and the row where it starts. Thin stripes ease one into the next."""
    picture = blank(WIDTH, HEIGHT)
    for code, row in stops:
        picture[row:] = rgb(code)
        if row:
            picture[[row - 6, row - 3, row - 2]] = rgb(code)
    return picture


def swell(level: float, *waves: tuple[int, float, float]) -> Floats:
    """A skyline. Each wave is a whole number of cycles, so that it repeats, a height and a phase."""
    turn = CUT.x * math.tau / WIDTH
    return np.asarray(level + sum(height * np.sin(cycles * turn + phase) for cycles, height, phase in waves))


def slid(mask: Mask, x: int, y: int) -> Mask:
    """Moves a shape down and sideways, round the seam."""
    return np.roll(np.pad(mask, ((y, 0), (0, 0)))[:HEIGHT], x, 1)


def hill(picture: Pixels, skyline: Floats, body: int, crest: int) -> None:
    picture[skyline <= CUT.y] = rgb(crest)
    picture[skyline + 2 <= CUT.y] = rgb(body)


def cumulus(picture: Pixels, x: int, y: int, size: float, shade: int, light: int) -> None:
    shape, lit = CUT.box(x - 36 * size, y - 6 * size, 74 * size, 6 * size, 3 * size), CUT.nothing()
    for along, up, radius in (-24, 5, 8), (-11, 10, 12), (5, 13, 14), (19, 7, 10), (29, 4, 6):
        shape |= CUT.oval(x + along * size, y - up * size, radius * size)
        lit |= CUT.oval(x + along * size - 2, y - (up + 4) * size, radius * size, radius * size * 0.85)
    shape &= y > CUT.y
    picture[shape] = rgb(shade)
    picture[shape & lit] = rgb(light)


def mountain(picture: Pixels, x: int, top: int, shades: Sequence[int]) -> None:
    """`shades` are rock in shadow and in light, then snow in shadow and in light."""
    across, down = CUT.right_of(x), CUT.y - top
    shape = down >= 0.78 * np.hypot(across, 3) + 2.2 * np.sin(across / 7 + x) * np.minimum(
        abs(across) / 20, 1
    )
    lit = across < 0.22 * down + 0.6 * np.abs((down + x) % 22 - 11) - 4
    snow = down < 20 + np.abs(across % 12 - 6) - 0.2 * np.abs(across)
    for part, shade in zip((shape, lit, snow, snow & lit), shades, strict=True):
        picture[shape & part] = shade


def meadow_sky() -> Pixels:
    picture = bands((0x62B5EA, 0), (0x74C3EF, 30), (0x8AD1F2, 60), (0xA3DEF3, 88), (0xBFEAF1, 114))
    for radius, code in (21, 0x8AD1F2), (17, 0xBFEAF1), (13, 0xFFF8D8):
        picture[CUT.oval(62, 34, radius)] = rgb(code)
    for x, y, size in (150, 52, 0.9), (300, 40, 0.6), (366, 84, 1.0), (94, 49, 0.45), (226, 92, 0.7):
        cumulus(picture, x, y, size, 0xCFE9F8, 0xF6FCFB)
    return picture


def meadow_far() -> Pixels:
    picture = blank(WIDTH, HEIGHT)
    for x, top in (20, 96), (160, 92), (232, 104), (345, 88):
        mountain(picture, x, top, colours(0x9BC8E6, 0xA9D5EA, 0x9BC8E6, 0xA9D5EA))
    for x, top in (98, 68), (286, 74):
        mountain(picture, x, top, colours(0x84AFD9, 0x98C4E0, 0xC3DCF2, 0xEEF8F8))
    hill(picture, swell(138, (2, 6, 1), (5, 3, 0)), 0x8BC8C6, 0x9ED6CA)
    return picture


def meadow_near() -> Pixels:
    picture, rng = blank(WIDTH, HEIGHT), np.random.default_rng(1)
    back = swell(152, (2, 9, 3.6), (3, 5, 1))
    for x in 22, 38, 131, 148, 162, 250, 318, 333:
        size, ground = int(rng.integers(7, 11)), int(back[0, x])
        picture[CUT.box(x - 1, ground - 8, 2, 12)] = rgb(0x5E9E9C)
        crown = [(x, ground - size - 8, size * 0.8), (x, ground - size - 1, size)]
        leaves(picture, CUT, crown, colours(0x66B09F, 0x7AC0A0, 0x92D0A4))
    hill(picture, back, 0x90CFA0, 0xB0E0A6)
    hill(picture, swell(172, (2, 7, 0.6), (4, 3, 2)), 0x7DC297, 0x9AD49C)
    for level, shades in (192, (0x5FAA90, 0x6DB692)), (210, (0x4E9889, 0x5AA58C)):
        hedge = [(x, level + rng.uniform(-5, 5), rng.uniform(13, 17)) for x in range(level % 16, WIDTH, 16)]
        picture[level:] = rgb(shades[0])
        leaves(picture, CUT, hedge[::2] + hedge[1::2], colours(*shades))
    return picture


def spire(x: float, tip: float, base: float, half: float) -> Mask:
    """Dripstone, which hangs if its tip is below its base."""
    along = (CUT.y // 2 * 2 - tip) / (base - tip)
    girth = 1 + half * (0.55 * along + 0.45 * along**3) + 0.9 * np.sin(CUT.y // 2 / 2.2 + x) * (along > 0.15)
    return np.asarray((along >= 0) & (along <= 1.3) & (np.abs(CUT.right_of(x)) < girth))


def dripstone(picture: Pixels, shape: Mask, body: int, edge: int) -> None:
    picture[shape] = rgb(edge)
    picture[shape & np.roll(shape, 3, 1)] = rgb(body)


def crystals(picture: Pixels, x: float, y: float, size: float, shades: Sequence[int]) -> None:
    for angle, length in (-0.6, 0.65), (0.55, 0.75), (-0.05, 1.0):
        along = CUT.right_of(x) * math.sin(angle) + (y - CUT.y) * math.cos(angle)
        across = CUT.right_of(x) * math.cos(angle) - (y - CUT.y) * math.sin(angle)
        shard = (along > -4) & (abs(across) < 0.14 * size) & (along + 1.4 * abs(across) < length * size)
        for edge, shade in zip((1, 0.04, -0.06), shades, strict=True):
            picture[shard & (across < edge * size)] = shade


def cave_sky() -> Pixels:
    picture = bands((0x36386A, 0), (0x3B4278, 48), (0x405086, 78), (0x456094, 108), (0x4A71A1, 138))
    rng = np.random.default_rng(2)
    for x in 30, 140, 215, 320:
        picture[spire(x, 150, 0, 22) | spire(x, 60, HEIGHT, 26)] = rgb(0x3D497E)
    roof = swell(14, (3, 5, 0), (7, 3, 1)) > CUT.y
    for x in range(0, WIDTH, 24):
        roof |= spire(x + int(rng.integers(12)), rng.uniform(30, 82), 8, rng.uniform(7, 13))
    dripstone(picture, roof, 0x2E2D5C, 0x333466)
    return picture


def cave_far() -> Pixels:
    picture, rng = blank(WIDTH, HEIGHT), np.random.default_rng(3)
    for x in range(0, WIDTH, 32):
        shape = spire(x + int(rng.integers(16)), rng.uniform(84, 140), 176, rng.uniform(12, 20))
        dripstone(picture, shape, 0x414D86, 0x5168A0)
    for x, size in (52, 40), (190, 50), (300, 34):
        crystals(picture, x, 166, size, colours(0x4A6BA8, 0x527DB6, 0x5F94C6))
    hill(picture, swell(164, (3, 4, 0), (8, 2, 2)), 0x3D457E, 0x4A5C95)
    return picture


def cave_near() -> Pixels:
    picture = blank(WIDTH, HEIGHT)
    for x, tip, half in (14, 118, 19), (36, 152, 13), (150, 140, 17), (236, 156, 12), (258, 124, 21):
        dripstone(picture, spire(x, tip, 200, half), 0x343568, 0x454983)
    for x, size in (104, 38), (338, 30):
        crystals(picture, x, 190, size, colours(0x524492, 0x6250A6, 0x7962B8))
    crystals(picture, 196, 194, 22, colours(0x426AAC, 0x4F8DC7, 0x66C0E6))
    hill(picture, swell(188, (4, 3, 1), (9, 2, 0)), 0x323164, 0x454983)
    return picture


def sunset_sky() -> Pixels:
    picture = bands(
        (0x55408A, 0),
        (0x6F4993, 22),
        (0x8F5399, 42),
        (0xB35F9A, 62),
        (0xD56F95, 82),
        (0xEC858B, 102),
        (0xF7A086, 122),
        (0xFCB985, 142),
    )
    picture[CUT.oval(250, 126, 41)] = rgb(0xF9AC86)
    picture[CUT.oval(250, 126, 35)] = rgb(0xFDCB8C)
    picture[CUT.oval(250, 126, 30)] = rgb(0xFFE8AE)
    streaks = (40, 52, 84, 0xC46A9C), (170, 72, 60, 0xE88795), (300, 40, 70, 0xA85D9E)
    for x, y, length, code in (*streaks, (254, 108, 76, 0xF29489), (60, 96, 66, 0xF9AC8C)):
        wisp = CUT.box(x, y, length, 4, 2) | CUT.box(x + 12, y - 3, length // 2, 4, 2)
        picture[wisp | CUT.box(x + length // 2, y + 4, length * 2 // 3, 2, 1)] = rgb(code)
    for x, y in (20, 9), (71, 27), (118, 12), (163, 31), (204, 7), (247, 25), (289, 11), (352, 20):
        picture[CUT.box(x - 1, y, 3, 1) | CUT.box(x, y - 1, 1, 3)] = rgb(0x9A72B5)
        picture[y, x] = rgb(0xFFDFC6)
    return picture


def sunset_far() -> Pixels:
    picture, rng = blank(WIDTH, HEIGHT), np.random.default_rng(4)
    for level, phase, body, edge in (150, 0.6, 0xE58A92, 0xFBB592), (172, 2.6, 0xC56F99, 0xE78F98):
        skyline = swell(level, (1, -8, phase), (3, 6, phase))
        bank = skyline <= CUT.y
        for x in range(0, WIDTH, 16):
            radius = rng.uniform(9, 17)
            bank |= CUT.oval(x, skyline[0, x] + 3, radius, radius * 0.8)
        picture[bank] = rgb(edge)
        picture[bank & slid(bank, -1, 3)] = rgb(body)
    return picture


def sunset_near() -> Pixels:
    picture, rng = blank(WIDTH, HEIGHT), np.random.default_rng(5)
    for x, top in (34, 146), (52, 160), (176, 156), (322, 142), (342, 158):
        down = CUT.y - top
        fir = (down >= 0) & (np.abs(CUT.right_of(x)) < 0.6 + 0.2 * down + 0.55 * (down % 8))
        picture[fir] = rgb(0xA05C96)
        picture[fir & np.roll(fir, -2, 1)] = rgb(0x82508F)
    for level, shades in (194, (0x744989, 0x87518F, 0xA05C96)), (214, (0x553D7A, 0x634382, 0x774B8A)):
        skyline = swell(level, (3, 5, level))
        crowns = [(x, skyline[0, x] + rng.uniform(-3, 3), rng.uniform(14, 19)) for x in range(5, WIDTH, 24)]
        picture[skyline - 2 <= CUT.y] = rgb(shades[0])
        leaves(picture, CUT, crowns[::2] + crowns[1::2], colours(*shades))
    return picture


ALL = meadow_sky, meadow_far, meadow_near, cave_sky, cave_far, cave_near, sunset_sky, sunset_far, sunset_near
