"""Spruce and fir: one welded stack of drooping tiers, fringed with sprigs that distance can drop."""

from dataclasses import dataclass

import numpy as np

from arrays import UP, Floats, Rng, floats, mix, polar, unit, vec
from mesh import Face, Mesh, card, merge, solid, tube


@dataclass
class Species:
    height: float
    radius: float
    tiers: int
    boughs: int
    droop: float
    triangles: int
    shade: Floats
    tips: Floats


def stitch(lower: list[tuple[float, int]], upper: list[tuple[float, int]]) -> list[Face]:
    """Joins two rings of (angle, vertex) that differ in length."""
    events = sorted(
        (angle % (2 * np.pi), side, vertex)
        for side, ring in enumerate((lower, upper))
        for angle, vertex in ring
    )
    last = {side: vertex for _, side, vertex in events}
    faces = []
    for _, side, vertex in events:
        if vertex != last[side]:
            faces.append((last[0], vertex, last[1]))
        last[side] = vertex
    return faces


def sprigs(rng: Rng, root: Floats, tip: Floats, count: int, dark: Floats, light: Floats) -> list[Mesh]:
    """Twigs that fan out and hang from both sides of a bough."""
    along = tip - root
    length = float(np.linalg.norm(along))
    side = unit(floats(np.cross(UP, along)))
    cards = []
    for i in range(count):
        t = 0.9 - 0.2 * (i // 2) + rng.uniform(-0.06, 0.06)
        base = root + along * t
        spread = side * (-1) ** i * rng.uniform(0.14, 0.26) * (1 + 0.3 * (i // 2))
        end = base + along * 0.1 + (spread - UP * rng.uniform(0.1, 0.26)) * length
        tint = light * rng.uniform(0.75, 1.15)
        cards.append(
            card([base - along * 0.4, base, end], [mix(dark, tint, t - 0.5), mix(dark, tint, t), tint])
        )
    return cards


def conifer(rng: Rng, kind: Species) -> Mesh:
    points: list[Floats] = []
    colors: list[Floats] = []

    def vertex(angle: float, radius: float, y: float, color: Floats) -> tuple[float, int]:
        points.append(polar(angle, radius, y))
        colors.append(color)
        return angle, len(points) - 1

    foot = 0.13 * kind.height
    levels = 1 - (1 - np.linspace(0, 1, kind.tiers + 1)) ** 1.15
    heights = foot + levels * (0.98 * kind.height - foot)
    rings = [[vertex(0, 0, foot + 0.3, kind.shade * 0.6)]]
    boughs: list[tuple[Floats, Floats, Floats]] = []
    turn = 0.0
    for tier in range(kind.tiers):
        t, gap = levels[tier], heights[tier + 1] - heights[tier]
        radius = kind.radius * ((1 - t) ** 0.82 + 0.02) * rng.uniform(0.95, 1.05) * (0.86 if tier == 0 else 1)
        count = round(kind.boughs - (kind.boughs - 4) * t)
        step = 2 * np.pi / count
        turn += step * rng.uniform(0.35, 0.65)
        rim, neck = [], []
        for i in range(count):
            angle = turn + step * (i + rng.uniform(-0.2, 0.2))
            reach = radius * rng.uniform(0.8, 1.18)
            y = heights[tier] + gap * rng.uniform(-0.3, 0.3)
            tint = kind.tips * rng.uniform(0.75, 1.1) * (0.8 + 0.35 * t) * vec(rng.uniform(0.85, 1.15), 1, 1)
            rim.append(vertex(angle, reach, y - kind.droop * reach, tint))
            neck.append(vertex(angle, radius * 0.27, heights[tier + 1] + 0.12 * gap, kind.shade))
            boughs.append((points[-1], points[-2], tint))
            notch = mix(kind.shade, tint, 0.2)
            rim.append(vertex(turn + step * (i + 0.5), radius * 0.6, y - kind.droop * reach * 0.4, notch))
        rings += [rim, neck]
    rings[-1] = [vertex(0, 0, kind.height, kind.tips)]
    faces = [face for i in range(len(rings) - 1) for face in stitch(rings[i], rings[i + 1])]
    parts = [solid(points, faces, colors)]

    girth = kind.height * 0.02
    bark = floats([(0.07, 0.055, 0.035), (0.1, 0.068, 0.045), (0.04, 0.028, 0.02)])
    trunk = tube([(0, -0.6, 0), (0, 0.45, 0), (0, foot + 0.8, 0)], girth * vec(1.6, 0.95, 0.75), 6, bark)

    lengths = floats([np.linalg.norm(tip - root) for root, tip, _ in boughs]) ** 1.1
    spare = (kind.triangles - len(faces) - len(trunk.faces)) // 2
    shares = np.diff(np.round(np.cumsum(lengths) / lengths.sum() * spare), prepend=0)
    for (root, tip, tint), share in zip(boughs, shares, strict=True):
        parts += sprigs(rng, root, tip, int(share), kind.shade, tint)
    crown = merge(parts)
    outward = unit(crown.positions * vec(1, 0, 1))
    crown.normals = unit(outward + 0.65 * UP + rng.normal(0, 0.13, outward.shape))
    return merge([crown, trunk])


def spruce(rng: Rng) -> Mesh:
    return conifer(rng, Species(14, 3.0, 13, 7, 0.2, 900, vec(0.012, 0.03, 0.015), vec(0.055, 0.098, 0.03)))


def fir(rng: Rng) -> Mesh:
    return conifer(rng, Species(10, 1.8, 11, 6, 0.16, 700, vec(0.011, 0.03, 0.022), vec(0.042, 0.09, 0.05)))
