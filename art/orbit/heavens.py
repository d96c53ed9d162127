"""Sky, space and distance. The pale pictures are tinted by the game."""

import numpy as np

from arrays import smoothstep
from hopper.palette import rgb
from hopper.pixels import Pixels, blank, paint, sheet
from hopper.stencils import Stencils, moved
from orbit.shading import dithered, veil


def sky() -> Pixels:
    """From 48 m above the sea to 16 m below it."""
    height = np.linspace(48, -16, 256)[:, None] + np.zeros(16)
    return veil(smoothstep(48, 12, height) ** 2)


def haze() -> Pixels:
    height = np.linspace(48, -16, 256)[:, None] + np.zeros(16)
    return veil(0.75 * smoothstep(17, -1, height), 0xFFF6E0)


def glow() -> Pixels:
    cut = Stencils(128, 128)
    return veil(smoothstep(64, 0, np.hypot(cut.x - 63.5, cut.y - 63.5)) ** 2)


def clouded(size: int, seed: int, falloff: float) -> np.ndarray:
    """Fractal noise with a deviation of 1."""
    f = np.hypot(*np.meshgrid(np.fft.fftfreq(size), np.fft.fftfreq(size))) + 1.5 / size
    noise = np.fft.ifft2(np.fft.fft2(np.random.default_rng(seed).normal(size=(size, size))) / f**falloff).real
    return np.asarray((noise - noise.mean()) / noise.std())


def stars() -> Pixels:
    """Wide enough to cover the canvas however it is turned."""
    size, rng = 720, np.random.default_rng(3)
    cut = Stencils(size, size)
    band = np.exp(-(((cut.y - 360 + 0.5 * (cut.x - 360)) / 130) ** 2))
    level = np.round(np.clip(0.5 * band + 0.17 * clouded(size, 1, 1.7), 0, 1) * 12)[..., None] / 12
    hue = np.round(smoothstep(-1, 1, clouded(size, 2, 2))[..., None] * 5) / 5
    colour = np.array([10, 10, 28]) + level**1.5 * (hue * [62, 20, 70] + (1 - hue) * [10, 40, 78])
    picture = np.asarray(np.round(colour) @ [1 << 24, 1 << 16, 1 << 8] + 255, dtype=np.uint32)
    for x, y in rng.integers(2, size - 2, (1300, 2)):
        picture[y, x] = rgb(rng.choice([0x3F3B6B, 0x5B5F92, 0x7782B0, 0xC6D4E6], p=[0.35, 0.3, 0.2, 0.15]))
    for x, y in rng.integers(2, size - 2, (70, 2)):
        picture[y, x - 1 : x + 2] = picture[y - 1 : y + 2, x] = rgb(
            rng.choice([0x3F94D6, 0x7782B0, 0xC8864F])
        )
        picture[y, x] = rgb(0xFFFDF5)
    return picture


def sun() -> Pixels:
    cut = Stencils(128, 128)
    out = np.hypot(cut.x - 63.5, cut.y - 63.5) / 62
    return paint(dithered(1.05 - out**4 * 0.75 + 0.07 * clouded(128, 4, 1.2), "oyxw"), (out > 1, "."))


def clouds() -> Pixels:
    cut, rng = Stencils(112, 36), np.random.default_rng(8)

    def cloud(reach: int) -> Pixels:
        shape = cut.box(52 - reach, 26, 2 * reach + 8, 7, 3)
        for x in range(-reach + 6, reach, 11):
            radius = 5 + 9 * (1 - abs(x) / reach) * rng.uniform(0.6, 1.2)
            shape |= cut.oval(56 + x, 30 - 0.7 * radius, 1.2 * radius, radius) & (cut.y < 33)
        return paint(blank(112, 36), (shape, "j"), (shape & moved(shape, -2, -4), "w"))

    return sheet([cloud(reach) for reach in (46, 34, 24)], 1)


def peaks() -> Pixels:
    """It repeats sideways. Slopes that face left are lit, and the tops have snow."""
    cut, rng = Stencils(768, 224), np.random.default_rng(2)
    waves = 4, 7, 17, 41
    phases = [cut.x * np.pi * k / 768 + rng.uniform(0, np.pi) for k in waves]
    bumps = [1 - 2 / np.pi * np.arcsin(abs(np.sin(p))) for p in phases]
    line = sum(bump * waves[0] / k for bump, k in zip(bumps, waves, strict=True))
    top = 4 + 62 * (np.max(line) - line)
    slanted = (cut.x + (cut.y - top) * 0.6 + 2 * np.sin(cut.y / 3)).astype(int) % 768
    is_lit = (np.roll(top, -7) < np.roll(top, 7))[0][slanted]
    grey = np.where(is_lit | (cut.y < top + 1), 232, 208) + 23 * (cut.y < 40 + 4 * np.sin(cut.x / 2.5))
    return np.where(cut.y >= top, grey.astype(np.uint32) * 0x01010100 + 255, 0).astype(np.uint32)


def hills() -> Pixels:
    """Three wooded ridges, each darker than the one behind it."""
    cut, rng, picture = Stencils(768, 224, wraps=True), np.random.default_rng(6), blank(768, 224)
    for level, grey in (36, 255), (58, 232), (80, 206):
        waves = (np.sin(cut.x * 2 * np.pi * k / 768 + rng.uniform(0, 7)) * 22 / k for k in (2, 3, 7))
        top = level + np.sum(list(waves), axis=0)
        shape = cut.y >= top
        for x in (rng.integers(0, 768, 14)[:, None] + rng.integers(-22, 22, (14, 7))).ravel() % 768:
            tip = top[0, x] - rng.integers(5, 8 + level // 7)
            shape |= (abs(cut.right_of(x + 0.5)) < (cut.y - tip) / 3 - (cut.y - tip) % 3 / 3 + 0.6) & (
                cut.y > tip
            )
        picture[shape] = rgb(grey * 0x010101)
    return picture


ALL = sky, haze, glow, stars, sun, clouds, peaks, hills
