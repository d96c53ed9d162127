"""The playground's beach buggy and its wheel. The nose is toward -Z."""

from dataclasses import replace

import numpy as np

from arrays import Floats, Rng, floats, vec
from mesh import Mesh, ball, faceted, loft, merge, tube
from shapes import block, lathe, mirrored, welded

PAINT, CREAM, TEAL = vec(0.82, 0.135, 0.01), vec(0.85, 0.8, 0.66), vec(0.015, 0.33, 0.38)
RUBBER, IRON, STEEL = vec(0.022, 0.022, 0.026), vec(0.05, 0.055, 0.065), vec(0.5, 0.52, 0.55)
AXLE_Y, AXLE_Z = -0.35, 1.15
# Rows of (z, half width, bottom, top).
BONNET = [
    (-1.6, 0.36, -0.16, 0.0),
    (-1.52, 0.48, -0.25, 0.1),
    (-1.2, 0.56, -0.33, 0.21),
    (-0.8, 0.62, -0.36, 0.28),
]
BONNET += [(-0.48, 0.66, -0.36, 0.31)]
DECK = [
    (0.72, 0.66, -0.36, 0.24),
    (1.2, 0.62, -0.33, 0.22),
    (1.48, 0.54, -0.24, 0.16),
    (1.54, 0.46, -0.17, 0.08),
]


def shell(rows: list[tuple[float, float, float, float]]) -> Mesh:
    rings = []
    for z, w, low, top in rows:
        half = floats(
            [(0.85 * w, low, z), (w, low + 0.07, z), (w, top - 0.09, z), (0.86 * w, top - 0.025, z)]
        )
        half = np.vstack([half, (0.45 * w, top, z)])
        rings.append(np.concatenate([half, half[::-1] * vec(-1, 1, 1)]))
    return welded(faceted(loft(rings, PAINT), 0.75))


def stripe(rows: list[tuple[float, float, float, float]]) -> Mesh:
    band = floats([(0.035, -0.01, 0), (0.15, -0.01, 0), (0.15, 0.005, 0), (0.035, 0.005, 0)])
    return welded(faceted(loft([band + vec(0, top, z) for z, _, _, top in rows], CREAM), 1))


def wing() -> Mesh:
    """One sweep over both wheels, high enough for the springs to work."""
    line = [
        (-1.66, 0.02),
        (-1.52, 0.16),
        (-1.3, 0.25),
        (-1.02, 0.25),
        (-0.76, 0.14),
        (-0.54, -0.08),
        (-0.36, -0.16),
    ]
    line += [(-z, y) for z, y in reversed(line)]
    section = floats([(0.52, -0.1, 0), (0.86, -0.05, 0), (0.92, -0.08, 0), (0.9, -0.015, 0), (0.8, 0.02, 0)])
    section = np.vstack([section, (0.62, 0.0, 0)])
    rings = [section * vec(1 - 0.07 * (abs(z) > 1.6), 1, 1) + vec(0, y, z) for z, y in line]
    return welded(faceted(loft(rings, PAINT), 0.7))


def lamp(at: Floats, radius: float, color: Floats) -> Mesh:
    profile = floats(
        [(0.3, -1), (0.85, -0.55), (1, 0), (1, 0.2), (0.82, 0.22), (0.82, 0.22), (0.5, 0.4), (0.02, 0.46)]
    )
    return lathe(profile * radius, 12, [STEEL] * 5 + [color] * 3).turned(0, -np.pi / 2).moved(at)


def right_half() -> Mesh:
    hoop = [
        (0.6, 0.1, 0.74),
        (0.57, 0.72, 0.68),
        (0.52, 0.86, 0.66),
        (0.4, 0.92, 0.65),
        (0.1, 0.92, 0.65),
        (0, 0.92, 0.65),
    ]
    screen = [
        (0.57, 0.24, -0.6),
        (0.54, 0.56, -0.48),
        (0.5, 0.64, -0.45),
        (0.42, 0.67, -0.44),
        (0.1, 0.67, -0.44),
    ]
    bumper = [
        (0.5, -0.22, -1.45),
        (0.5, -0.2, -1.62),
        (0.42, -0.2, -1.69),
        (0.1, -0.2, -1.69),
        (0, -0.2, -1.69),
    ]
    pipe = [(0.2, 0.28, 1.15), (0.33, 0.3, 1.32), (0.34, 0.36, 1.5), (0.34, 0.48, 1.64)]
    parts = [
        wing(),
        stripe(BONNET),
        block((0.6, -0.12, 0.12), (0.12, 0.46, 1.3), 0.03, PAINT),
        tube([(0.6, 0.12, -0.5), (0.6, 0.12, 0.74)], 0.045, 6, CREAM),
        block((0.28, -0.17, 0.22), (0.46, 0.16, 0.52), 0.05, TEAL),
        block((0, 0.27, 0), (0.46, 0.56, 0.14), 0.05, TEAL).turned(0, 0.2).moved((0.28, -0.16, 0.48)),
        block((0, 0.63, 0), (0.26, 0.17, 0.12), 0.04, CREAM).turned(0, 0.2).moved((0.28, -0.16, 0.48)),
        tube(hoop, 0.042, 8, CREAM),
        tube([(0.5, 0.85, 0.67), (0.5, 0.16, 1.38)], 0.034, 8, CREAM),
        tube([*screen, (0, 0.67, -0.44)], 0.026, 6, CREAM),
        tube(bumper, 0.042, 8, STEEL),
        tube(floats(bumper) * vec(1, 1, -1), 0.042, 8, STEEL),
        tube(pipe, (0.035, 0.035, 0.04, 0.055), 8, STEEL, caps=True),
        lamp(vec(0.4, 0.25, -1.42), 0.14, vec(1, 0.92, 0.6)),
        lamp(vec(0.2, 1.02, 0.63), 0.075, vec(1, 0.65, 0.08)),
        block((0.33, -0.02, 1.54), (0.17, 0.1, 0.05), 0.015, (0.7, 0.01, 0.01)),
        lathe([(0.08, 0.4), (0.09, 0.48), (0.03, 0.5)], 8, TEAL).moved((0.12, 0, 1.08)),
    ]
    parts += [tube([(0.3, -0.28, z), (0.74, AXLE_Y, z)], 0.04, 6, IRON) for z in (-AXLE_Z, AXLE_Z)]
    parts += [block((x, -0.08, -1.6), (0.06, 0.1, 0.02), 0.008, IRON) for x in (0.05, 0.15, 0.25)]
    return merge(parts)


def car(_: Rng) -> Mesh:
    rim = [(0.15 * np.cos(a), 0.15 * np.sin(a), 0) for a in np.linspace(0, 2 * np.pi, 13)]
    steering = [
        tube(rim, 0.02, 5, RUBBER),
        tube([(0, 0, -0.3), (0, 0, 0)], 0.022, 5, IRON),
        block(0, (0.28, 0.04, 0.02), 0.006, STEEL),
        ball(0, (0.045, 0.045, 0.025), 12, CREAM),
    ]
    half = right_half()
    parts = [
        half,
        mirrored(half),
        shell(BONNET),
        shell(DECK),
        block((0, -0.3, 0.12), (1.14, 0.12, 1.3), 0.02, IRON),
        block((0, 0.15, -0.47), (1.08, 0.22, 0.08), 0.03, IRON),
        block((0, 0.3, 1.08), (0.52, 0.22, 0.42), 0.04, IRON),
        merge(steering).turned(0, -0.45).moved((-0.28, 0.3, -0.24)),
    ]
    return replace(merge(parts), roughness=0.42)


def wheel(_: Rng) -> Mesh:
    """Alike on both faces, so that it fits either side."""
    face = [
        (0.01, 0.125),
        (0.06, 0.115),
        (0.075, 0.08),
        (0.075, 0.08),
        (0.19, 0.085),
        (0.22, 0.14),
        (0.24, 0.14),
    ]
    face += [(0.24, 0.14), (0.31, 0.15), (0.375, 0.135), (0.4, 0.085)]
    tints = [PAINT] * 3 + [CREAM * 0.8, CREAM * 0.8, CREAM, CREAM] + [RUBBER] * 4
    parts = [lathe([*((r, -y) for r, y in face), *face[::-1]], 20, [*tints, *tints[::-1]])]
    for side in (-1, 1):
        lug = faceted(
            tube([(0, side * 0.01, 0.39), (0, side * 0.145, 0.382)], 0.052, 4, RUBBER * 1.5, 0.58, True), 1
        )
        parts += [welded(lug).turned(1, (i + side / 4) * 2 * np.pi / 14) for i in range(14)]
        hole = ball((0, side * 0.083, 0.135), (0.034, 0.008, 0.034), 12, IRON)
        parts += [hole.turned(1, i * 2 * np.pi / 5) for i in range(5)]
    return replace(merge(parts).turned(2, np.pi / 2), roughness=0.7)
