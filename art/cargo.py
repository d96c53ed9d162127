"""The playground's crate and barrel, both centred."""

from dataclasses import replace
from itertools import product

import numpy as np

from arrays import Rng, floats, polar, vec
from mesh import Mesh, faceted, loft, merge
from shapes import block, lathe, welded

PINE, OAK, IRON = vec(0.48, 0.25, 0.08), vec(0.25, 0.105, 0.033), vec(0.05, 0.055, 0.07)


def crate(rng: Rng) -> Mesh:
    parts = [block(0, (0.88, 0.88, 0.88), 0.01, OAK * 0.15)]
    for axis, quarters in ((1, 0), (1, 1), (1, 2), (1, 3), (0, 1), (0, 3)):
        side = [
            block((x, 0, 0.44), (0.187, 0.8, 0.04), 0.008, PINE * rng.uniform(0.75, 1.15), ends=False)
            for x in (-0.291, -0.097, 0.097, 0.291)
        ]
        brace = block((0, 0, 0.465), (0.12, 1.1, 0.04), 0.008, OAK * 1.15, ends=False)
        parts.append(merge([*side, brace.turned(2, np.pi / 4)]).turned(axis, quarters * np.pi / 2))
    for a, b in product((-0.435, 0.435), repeat=2):
        for axis in range(3):
            beam = block((a, 0, b), (0.118, 0.8, 0.118), 0.012, OAK * rng.uniform(0.9, 1.2), ends=False)
            parts.append(beam.turned(axis, np.pi / 2))
    parts += [block(corner, (0.16, 0.16, 0.16), 0.018, IRON) for corner in product((-0.42, 0.42), repeat=3)]
    return replace(merge(parts), roughness=0.75)


def girth(y: float) -> float:
    return 0.35 - 0.07 * (y / 0.45) ** 2


def barrel(rng: Rng) -> Mesh:
    step, parts = 2 * np.pi / 14, []
    section = ((0.01, 0.035), (0.04, 0), (0.96, 0), (0.99, 0.035))
    for i in range(14):
        rings = [
            floats([polar((i + u) * step, girth(y) - depth, y) for u, depth in section])
            for y in (-0.45, -0.24, 0, 0.24, 0.45)
        ]
        parts.append(welded(faceted(loft(rings, OAK * rng.uniform(0.85, 1.35)), 1)))
    parts.append(lathe([(girth(y) - 0.025, y) for y in (-0.405, -0.2, 0.2, 0.405)], 14, OAK * 0.15))
    for middle in (-0.36, -0.15, 0.15, 0.36):
        hoop = [(girth(middle + y) + out, middle + y) for y, out in ((-0.03, -0.02), (-0.028, 0.008))]
        hoop += [(girth(middle + y) + out, middle + y) for y, out in ((0.028, 0.008), (0.03, -0.02))]
        parts.append(welded(faceted(lathe(hoop, 14, IRON), 1)))
    for x in (-0.2, -0.1, 0, 0.1, 0.2):
        edges = [(e, np.sqrt(0.272**2 - e * e)) for e in (x - 0.047, x + 0.047)]
        outline = floats([(edges[0][0], 0, edges[0][1]), (edges[1][0], 0, edges[1][1])])
        outline = np.concatenate([outline, outline[::-1] * vec(1, 1, -1)])
        for y in (-0.42, 0.39):
            board = loft([outline + vec(0, y, 0), outline + vec(0, y + 0.03, 0)], PINE * rng.uniform(0.7, 1))
            parts.append(welded(faceted(board, 1)))
    return replace(merge(parts), roughness=0.7)
