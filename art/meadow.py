"""Grass and flowers. Their normals point up, so that they take the same light as the ground."""

from dataclasses import replace

import numpy as np

from arrays import GOLDEN_ANGLE, UP, Floats, Rng, mix, polar, vec
from mesh import Mesh, merge, solid

ROOT, TIP = vec(0.07, 0.12, 0.025), vec(0.2, 0.28, 0.06)
LEAF = vec(0.1, 0.19, 0.05)


def patch(parts: list[Mesh]) -> Mesh:
    mesh = merge(parts)
    return replace(mesh, normals=np.tile(UP, (len(mesh.positions), 1)), double_sided=True)


def blade(root: Floats, tip: Floats, facing: float, width: float, color: Floats) -> Mesh:
    half = polar(facing + np.pi / 2, width / 2)
    return solid([root - half, root + half, tip], [(0, 1, 2)], [ROOT, ROOT, color])


def stem(root: Floats, top: Floats, width: float) -> list[Mesh]:
    """Crossed, so that the flower never floats when its stem is seen edge on."""
    return [blade(root, top, facing, width, LEAF) for facing in (0, np.pi / 2)]


def grass(rng: Rng) -> Mesh:
    blades = []
    for i in range(22):
        root = polar(i * GOLDEN_ANGLE, 0.4 * np.sqrt((i + 0.5) / 22)) + rng.normal(0, 0.03, 3) * (1 - UP)
        height, lean = rng.uniform(0.2, 0.45), rng.normal(i * GOLDEN_ANGLE, 1.5)
        tip = root + polar(lean, height * rng.uniform(0.15, 0.5), height)
        color = TIP * rng.uniform(0.85, 1.05) * vec(rng.uniform(0.85, 1.15), 1, 1)
        blades.append(blade(root, tip, rng.normal(lean, 0.6), rng.uniform(0.025, 0.042), color))
    return patch(blades)


def lupins(rng: Rng) -> Mesh:
    parts = []
    for i, height in enumerate((0.62, 0.53, 0.46, 0.39)):
        angle = i * GOLDEN_ANGLE
        root, top = polar(angle, 0.06 + 0.03 * i), polar(angle, 0.09 + 0.06 * i, height)
        hue = mix((0.11, 0.07, 0.5), (0.22, 0.07, 0.48), rng.random())
        parts += stem(root, top, 0.02)
        # Overlapping whorls give the spike its toothed outline.
        for k in range(4):
            low = 0.5 + 0.115 * k
            ring = [mix(root, top, low) + polar(k + j * 2.094, 0.048 - 0.008 * k) for j in range(3)]
            pale = mix(hue, (0.5, 0.4, 0.8), 0.25 + 0.15 * k)
            colors = [mix(hue * 0.8, pale, 0.12 * k)] * 3 + [pale]
            parts.append(
                solid([*ring, mix(root, top, low + 0.27)], [(0, 1, 3), (1, 2, 3), (2, 0, 3)], colors)
            )
        for k in range(3):
            turn = angle + 2.1 * k
            parts.append(blade(root, root + polar(turn, 0.16, rng.uniform(0.1, 0.24)), turn, 0.06, LEAF))
    return patch(parts)


def daisies(rng: Rng) -> Mesh:
    parts = []
    for i, height in enumerate((0.35, 0.31, 0.28, 0.24, 0.21)):
        angle = i * GOLDEN_ANGLE
        root, top = polar(angle, 0.04 + 0.035 * i), polar(angle, 0.07 + 0.055 * i, height)
        petals = []
        for k in range(8):
            a = k * np.pi / 4
            corners = [vec(0, -0.004, 0), polar(a - 0.28, 0.046, 0.005), polar(a + 0.28, 0.046, 0.005)]
            petals.append(solid(corners, [(0, 1, 2)], (0.86, 0.85, 0.78)))
        disc = [polar(k * np.pi / 2, 0.019) for k in range(4)] + [vec(0, 0.013, 0)]
        eye = solid(disc, [(k, (k + 1) % 4, 4) for k in range(4)], (0.85, 0.52, 0.03))
        parts.append(merge([*petals, eye]).turned(0, rng.uniform(0.35, 0.8)).turned(1, angle).moved(top))
        parts += stem(root, top, 0.016)
    return patch(parts)
