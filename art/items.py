"""What the hiker can carry. Each has its origin at the grip, and stands along +Y."""

from dataclasses import replace

import numpy as np

from arrays import GOLDEN_ANGLE, Floats, Rng, floats, mix, polar, smoothstep, vec
from hiker import BRASS, JACKET, LEATHER, WOOL, shades
from mesh import Mesh, ball, faceted, merge, tube
from occlusion import occluded
from shapes import lathe, welded

WOOD, BARK, HEART = vec(0.23, 0.1, 0.035), vec(0.11, 0.048, 0.02), vec(0.66, 0.42, 0.18)


def binding(low: float, high: float, radius: float, turns: int, color: Floats) -> Mesh:
    ridges = np.arange(2 * turns + 1) % 2
    profile = np.column_stack([radius * (1 + 0.14 * ridges), np.linspace(low, high, len(ridges))])
    return lathe(profile, 8, shades(color, *(0.55 + 0.55 * ridges)))


def staff(rng: Rng) -> Mesh:
    shaft = [
        (0, -0.55, 0),
        (0.008, -0.3, 0),
        (0, -0.1, 0),
        (0, 0.1, 0),
        (-0.012, 0.32, 0.005),
        (0.004, 0.54, 0),
    ]
    curl = [
        (0.075 - r * np.cos(a), 0.69 + r * np.sin(a), 0) for a, r in np.linspace((0, 0.092), (5.6, 0.04), 9)
    ]
    radii = [0.016, 0.019, 0.02, 0.02, 0.022, 0.024, *np.linspace(0.028, 0.016, 9)]
    wood = tube([*shaft, *curl], radii, 6, shades(WOOD, *rng.uniform(0.8, 1.25, 15)), caps=True)
    parts = [
        welded(faceted(wood, 0.5)),
        binding(-0.09, 0.09, 0.023, 5, LEATHER),
        binding(0.5, 0.56, 0.027, 2, JACKET),
        lathe([(0.008, -0.6), (0.02, -0.56), (0.021, -0.51)], 6, BRASS),
    ]
    return merge(parts).turned(1, np.pi / 2)


def torch(_: Rng) -> Mesh:
    handle = lathe(
        [(0.012, -0.16), (0.019, -0.14), (0.02, 0.1), (0.03, 0.34)], 6, shades(WOOD, 0.7, 1, 1.1, 0.8)
    )
    rags = [
        (0.03, 0.31),
        (0.05, 0.33),
        (0.045, 0.36),
        (0.058, 0.38),
        (0.051, 0.41),
        (0.059, 0.43),
        (0.035, 0.47),
    ]
    parts = [
        welded(faceted(handle, 0.5)),
        binding(-0.07, 0.07, 0.022, 4, LEATHER),
        lathe(rags, 8, shades(WOOL, 0.5, 1, 0.4, 0.7, 0.15, 0.12, 0.03)),
        lathe([(0.031, 0.275), (0.036, 0.29), (0.036, 0.31)], 8, BRASS),
    ]
    return merge(parts)


def apple(_: Rng) -> Mesh:
    profile = [(4, -42), (20, -50), (38, -38), (53, -10), (56, 14), (46, 38), (27, 48), (12, 43), (3, 35)]
    fruit = lathe(floats(profile) / 1000, 12, 0)
    blush = smoothstep(0.02, 0.075, fruit.positions @ vec(-0.7, 0.6, 0.3))
    fruit.colors = mix((0.6, 0.02, 0.015), (0.85, 0.32, 0.03), blush)
    stalk = tube(
        [(0, 0.034, 0), (0.001, 0.058, 0), (-0.007, 0.076, 0)], (0.003, 0.003, 0.005), 4, BARK, caps=True
    )
    blade = [(0, 0.055, 0), (0, 0.07, 0.018), (0, 0.076, 0.038), (0, 0.074, 0.06)]
    leaf = tube(blade, (0.002, 0.015, 0.014, 0.001), 4, (0.12, 0.36, 0.03), 0.2).turned(1, 1.3)
    return replace(merge([fruit, stalk, leaf]), roughness=0.4)


def firewood(rng: Rng) -> Mesh:
    parts = []
    for i in range(3):
        r, h = rng.uniform(0.047, 0.054), rng.uniform(0.19, 0.23)
        end = [(0.25 * r, h), (0.5 * r, h), (0.82 * r, h), (0.84 * r, h), (r, h - 0.006)]
        tints = [HEART * 0.6, HEART * 1.1, HEART * 0.9, BARK, BARK]
        log = lathe(
            [*((x, -y) for x, y in end), (r * 1.04, 0), *end[::-1]], 7, [*tints, WOOD * 0.8, *tints[::-1]]
        )
        streaks = np.tile(rng.uniform(0.7, 1.4, (7, 1)), (3, 1))
        log.colors[28:49] *= streaks
        parts.append(welded(faceted(log, 0.9)).moved(polar(i * 2.094, 0.056, rng.uniform(-0.02, 0.02))))
    angles = np.linspace(0, 2 * np.pi, 16)
    for y in (-0.08, 0.08):
        parts.append(tube([polar(a, 0.097 + 0.013 * np.cos(3 * a), y) for a in angles], 0.009, 4, WOOL))
    return occluded(merge(parts), 0.4, 0.05)


def mushroom(rng: Rng) -> Mesh:
    """Brown, because a red cap would look poisonous."""
    cream, brown = vec(0.78, 0.68, 0.5), vec(0.33, 0.085, 0.02)
    stalk = [(0.018, -0.05), (0.031, -0.038), (0.03, -0.012), (0.022, 0.02), (0.02, 0.05)]
    cap = [
        (0.018, 0.044),
        (0.066, 0.034),
        (0.075, 0.042),
        (0.07, 0.064),
        (0.052, 0.087),
        (0.027, 0.1),
        (0.002, 0.103),
    ]
    tints = [cream * 0.35, cream * 0.8, brown * 1.4, brown * 1.1, brown, brown * 0.8, brown * 0.7]
    parts = [lathe(stalk, 9, shades(cream, 0.4, 0.85, 1, 1, 0.6)), lathe(cap, 12, tints)]
    for i, radius in enumerate(np.linspace(0.02, 0.066, 9)):
        y = np.interp(radius, [r for r, _ in cap[:2:-1]], [y for _, y in cap[:2:-1]])
        fleck = ball(0, rng.uniform(0.007, 0.011) * vec(1, 0.35, 1), 10, cream)
        parts.append(fleck.turned(0, radius * 14).moved((0, y - 0.001, radius)).turned(1, i * GOLDEN_ANGLE))
    return replace(merge(parts), roughness=0.6)
