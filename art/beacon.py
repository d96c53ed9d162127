"""The flame on a lit cairn."""

from dataclasses import replace

import numpy as np

from arrays import Rng, floats, mix, polar, vec
from mesh import Mesh, merge, tube


def flame(rng: Rng) -> Mesh:
    path = [(0, 0, 0), (0, 0.13, 0), (0.025, 0.3, 0.01), (-0.035, 0.49, -0.02), (0.035, 0.7, 0.02)]
    parts = [tube(path, (0.07, 0.165, 0.125, 0.055, 0.002), 5, 1)]
    for i, height in enumerate((0.46, 0.38, 0.31)):
        a = 2.1 * i + rng.uniform(0, 0.4)
        lick = floats([polar(a, 0.06, 0.03), polar(a, 0.16, 0.5 * height), polar(a + 0.4, 0.19, height)])
        parts.append(tube(lick, (0.05, 0.07, 0.002), 3, 1))
    mesh = merge(parts)
    colors = mix(vec(1, 0.7, 0.15), vec(1, 0.2, 0.02), np.sqrt(np.abs(mesh.positions[:, 1]) / 0.7))
    return replace(mesh, colors=colors, emission=(4.0, 1.4, 0.2))
