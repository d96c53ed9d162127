"""The playground's turntable, hoop, star, beach ball and palm."""

from dataclasses import replace

import numpy as np

from arrays import GOLDEN_ANGLE, Floats, Rng, floats, mix, polar, vec
from mesh import Mesh, card, faceted, loft, merge, tube
from shapes import lathe, welded

CREAM, GOLD = vec(0.85, 0.8, 0.68), vec(1, 0.6, 0.04)
CORAL, TEAL, BLUE = vec(0.87, 0.11, 0.08), vec(0.015, 0.45, 0.4), vec(0.04, 0.24, 0.75)
BARK, LEAF, SHOOT = vec(0.24, 0.16, 0.09), vec(0.035, 0.15, 0.02), vec(0.17, 0.32, 0.04)


def gores(mesh: Mesh, colors: list[Floats]) -> Mesh:
    """Paints equal wedges round Y, with sharp edges."""
    split = faceted(mesh, 0)
    x, _, z = split.positions[split.faces].mean(axis=1).T
    wedge = (np.arctan2(x, z) / (2 * np.pi) % 1 * len(colors)).astype(np.int64)
    return welded(replace(split, colors=np.repeat(floats(colors)[wedge], 3, axis=0)))


def turntable(_: Rng) -> Mesh:
    """7 m across and 0.25 m high, with its origin underneath."""
    top = lathe([(3.3, 0.25), (0.6, 0.25)], 48, 1)
    top = replace(top, faces=top.faces[:96], normals=top.normals * 0 + vec(0, 1, 0))
    rim = lathe([(3.5, 0), (3.5, 0.2), (3.45, 0.25), (3.3, 0.25), (3.3, 0.1)], 48, GOLD)
    hub = lathe([(0.6, 0.1), (0.6, 0.25)], 48, GOLD)
    trim = welded(faceted(merge([rim, hub]), 1))
    return replace(merge([gores(top, [CORAL, CREAM, TEAL, CREAM] * 3), trim]), roughness=0.4)


def hoop(_: Rng) -> Mesh:
    """White, for the game to tint. It is 6 m across, and faces along Z."""
    circle = [polar(2 * np.pi * i / 48, 3) for i in range(49)]
    ring = tube([(z, x, 0) for x, _, z in circle], 0.16, 8, 1)
    return replace(ring, roughness=0.35)


def star(_: Rng) -> Mesh:
    angles = np.arange(10) * np.pi / 5
    outline = floats([-np.sin(angles), np.cos(angles), 0 * angles]).T * np.tile((0.5, 0.25), 5)[:, None]
    rings = [0.01 * outline - vec(0, 0, 0.16), outline, 0.01 * outline + vec(0, 0, 0.16)]
    return replace(welded(faceted(loft(rings, GOLD), 1)), roughness=0.3)


def beach_ball(_: Rng) -> Mesh:
    profile = [(0.5 * np.sin(a), -0.5 * np.cos(a)) for a in np.linspace(0.01, np.pi - 0.01, 17)]
    painted = gores(lathe(profile, 30, 1), [CORAL, CREAM, BLUE, CREAM, GOLD, CREAM])
    return replace(painted, normals=2 * painted.positions, roughness=0.3)


def frond(angle: float, rise: float, length: float) -> Mesh:
    def rib(t: float) -> Floats:
        return polar(angle, length * t * (1 - 0.15 * t), length * (rise * t - 0.62 * t * t))

    leaflets = []
    for t in np.linspace(0.05, 0.93, 11):
        width = 0.75 * np.sin(np.pi * (0.15 + 0.78 * t))
        for side in (-1, 1):
            tip = rib(t + 0.13) + polar(angle + side * np.pi / 2, width, -0.45 * width)
            leaf = card([rib(t), rib(t + 0.12), tip], [LEAF, LEAF, mix(LEAF, SHOOT, 0.4 + 0.5 * rise)])
            leaflets.append(replace(leaf, normals=floats([polar(angle, 0.5, 0.866)] * 3)))
    return merge(leaflets)


def palm(rng: Rng) -> Mesh:
    shares = np.linspace(0, 1, 14)
    path = floats([(0.9 * t * t, 6.7 * t - 0.2, 0) for t in shares])
    shades = BARK * (1 + 0.25 * (-1) ** np.arange(14))[:, None]
    trunk = tube(path, 0.12 + 0.14 * (1 - shares) ** 2, 7, shades)
    crown = [frond(i * GOLDEN_ANGLE, 0.1 + i / 15, rng.uniform(2.8, 3.4)) for i in range(15)]
    return merge([trunk, merge(crown).moved(path[-1])])
