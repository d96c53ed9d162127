"""What stands round the cabin. Posts go on below the origin, so that they meet uneven ground."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from arrays import Rng, floats, mix, polar, smoothstep, vec
from cargo import IRON
from homestead_glow import Lamp
from homestead_parts import CREAM, PAINT, TARRED, TIMBER, WEATHERED, board, hewn, log, pane, sheet, varied
from items import BARK, HEART, binding
from mesh import Mesh, faceted, loft, merge, tube
from shapes import block, lathe, welded
from stones import MOSS, slab

ROPE = vec(0.5, 0.37, 0.19)


def post(rng: Rng, height: float, radius: float) -> Mesh:
    path = [(0, -0.3, 0), (0, 0, 0), (rng.normal(0, 0.008), 0.4 * height, 0), (0, height - 0.03, 0)]
    mesh = hewn(rng, [*path, (0, height, 0)], radius * vec(1.1, 1.1, 1, 0.95, 0.7), 6, WEATHERED)
    mesh.colors = mix(mesh.colors, MOSS * 0.7, 0.6 * smoothstep(0.3, 0, mesh.positions[:, 1]))
    return mesh


def foot_stones(rng: Rng) -> Mesh:
    stones = [
        slab(rng, r, r + 0.04, 5).moved(polar(i * 1.6, 0.17, -0.06)) for i, r in enumerate((0.14, 0.1) * 2)
    ]
    return faceted(merge(stones), 0.7)


def fence(rng: Rng) -> Mesh:
    """Sections 2.4 m apart join up, with their end posts side by side."""
    parts = [post(rng, height, 0.075).moved((x, 0, 0)) for x, height in ((-1.12, 1.15), (1.12, 1.09))]
    for y in (0.3, 0.6, 0.9):
        path = [(x, y + rng.normal(0, 0.016), rng.normal(0, 0.01)) for x in np.linspace(-1.2, 1.2, 5)]
        rail = hewn(rng, floats(path)[:, [2, 1, 0]], (0.045, 0.078, 0.07, 0.078, 0.045), 5, WEATHERED)
        parts.append(rail.turned(1, np.pi / 2))
    return merge(parts)


def finger(rng: Rng, length: float) -> Mesh:
    """A painted board that points along +X, with a trail blaze and strokes for lettering on both faces."""
    outline = floats([(-0.2, -0.1, 0), (length - 0.15, -0.1, 0), (length, 0, 0), (length - 0.15, 0.1, 0)])
    outline = np.concatenate([outline, floats([(-0.2, 0.1, 0)])])
    parts = [welded(faceted(loft([outline + vec(0, 0, z) for z in (-0.02, 0.02)], varied(rng, PAINT)), 1))]
    diamond = floats([(-0.05, 0, 0), (0, -0.05, 0), (0.05, 0, 0), (0, 0.05, 0)])
    marks = [sheet(diamond + vec(length - 0.14, 0, 0.023), (0.8, 0.3, 0.03))]
    for x in np.arange(0.1, length - 0.23, 0.065):
        marks.append(pane((x, 0, 0.023), 0.018, 0.1, CREAM))
        twig = pane((0, 0, 0), 0.016, 0.055, CREAM).turned(2, rng.choice([-0.9, 0.9]))
        marks.append(twig.moved((x + 0.018, rng.choice([-0.025, 0, 0.025]), 0.023)))
    parts += [
        merge(marks),
        merge(marks).turned(0, np.pi),
        block((0, 0, 0), (0.035, 0.035, 0.06), 0.008, IRON),
    ]
    return merge(parts)


def signpost(rng: Rng) -> Mesh:
    parts = [post(rng, 2.0, 0.07), foot_stones(rng)]
    for y, length, yaw, roll in (
        (1.76, 0.78, 0, 0.06),
        (1.5, 0.7, 0.15, np.pi + 0.03),
        (1.24, 0.62, -0.55, -0.07),
    ):
        parts.append(finger(rng, length).turned(2, roll).moved((0, y, 0.08)).turned(1, yaw))
    return merge(parts)


def jetty(rng: Rng) -> Mesh:
    """The deck is centred on the origin, and the tall mooring posts are at its +Z end."""
    parts = [board((x, -0.14, 0), (0.12, 0.16, 5.9), TARRED) for x in (-0.55, 0.55)]
    for z in np.linspace(-2.875, 2.875, 24):
        tint = varied(rng, WEATHERED)
        plank = board(0, (rng.uniform(1.52, 1.6), 0.06, 0.23), [tint * 0.4, tint])
        plank = plank.turned(1, rng.normal(0, 0.008))
        parts.append(plank.moved((rng.normal(0, 0.008), -0.03, z)))
    for z, top in ((-2.7, 0.3), (-0.9, 0.3), (0.9, 0.3), (2.7, 0.7)):
        parts.append(log(rng, [(x, -0.29, z + 0.13) for x in (-0.88, 0.88)], 0.075, 6, TIMBER))
        parts.append(
            log(rng, [(-0.74, -0.45, z), (0.74, -1.5, z)], 0.05, 5, TARRED, ends=False).turned(1, np.pi)
        )
        for x in (-0.74, 0.74):
            height = top + rng.uniform(-0.04, 0.04)
            path = [(x, y, z) for y in (-2.5, -0.7, -0.2, height - 0.03, height)]
            pile = log(rng, path, (0.11, 0.11, 0.105, 0.1, 0.08), 7, TIMBER)
            pile.colors = mix(pile.colors, MOSS * 0.4, 0.85 * smoothstep(-0.2, -0.7, pile.positions[:, 1]))
            parts += [pile, binding(top - 0.23, top - 0.11, 0.108, 3, ROPE).moved((x, 0, z))]
    coil = [polar(a, 0.05 + 0.0065 * a, 0.018) for a in np.linspace(0, 22, 44)]
    parts.append(tube(coil, 0.019, 4, ROPE, caps=True).moved((0.36, 0, 2.3)))
    return merge(parts)


def bench(rng: Rng) -> Mesh:
    """Half a log, split side up, across two short ones."""
    arc = floats([(0, -np.sin(a), np.cos(a)) for a in np.linspace(0, np.pi, 7)]) * vec(0, 0.19, 0.22)
    rings = [arc * rng.uniform(0.95, 1.05) + vec(x, 0.46, 0) for x in (-0.9, -0.3, 0.3, 0.9)]
    shell = loft(rings, [varied(rng, BARK * 1.4) for _ in rings], caps=False)
    below = shell.positions[shell.faces][..., 1].min(axis=1) < 0.459
    parts = [welded(faceted(replace(shell, faces=shell.faces[below]), 0.8))]
    for outline, out in ((rings[0][::-1], -0.002), (rings[-1], 0.002)):
        middle = (outline[0] + outline[-1]) / 2
        for i, (share, color) in enumerate(
            ((1, BARK), (0.88, HEART * 0.8), (0.55, HEART * 0.6), (0.3, TIMBER))
        ):
            parts.append(sheet(middle + (outline - middle) * share + vec(i * out, 0, 0), color))
    grain = [BARK, *(HEART * shade for shade in (0.7, 0.52, 0.62, 0.44, 0.68)), BARK]
    for (start, end), color in zip(pairwise((0, 0.06, 0.25, 0.4, 0.55, 0.72, 0.94, 1)), grain, strict=True):
        for a, b in pairwise(rings):
            corners = [mix(ring[0], ring[-1], t) for ring, t in ((a, start), (b, start), (b, end), (a, end))]
            parts.append(sheet(corners, color))
    parts += [round_log(rng, 0.17, 0.56).moved((x, 0.15, 0)) for x in (-0.58, 0.58)]
    return merge(parts)


def round_log(rng: Rng, radius: float, length: float) -> Mesh:
    """Lies along Z, with bark and growth rings."""
    heart, half = varied(rng, HEART * 0.8), length / 2
    parts = [tube([(0, 0, -half), (0, 0, half)], radius, 7, varied(rng, BARK * 1.3))]
    parts[0].colors *= np.tile(rng.uniform(0.7, 1.3, (7, 1)), (2, 1))
    profile = [(radius * share, half) for share in (1, 0.86, 0.82, 0.2)]
    end = lathe(profile, 7, [BARK, BARK, heart, heart * 0.6])
    end = replace(end, faces=end.faces[end.faces.max(axis=1) >= 7])
    end.normals[:] = (0, 1, 0)
    end = end.turned(1, np.pi / 2).turned(0, np.pi / 2)
    return merge([*parts, end, end.turned(0, np.pi)]).turned(2, rng.uniform(0, 7))


def woodpile(rng: Rng) -> Mesh:
    """Stacked between stakes, with a chopping block and axe beside it."""
    parts = []
    for row, count in enumerate((7, 6, 7, 6, 3)):
        for x in (np.arange(count) - (count - 1) / 2) * 0.22:
            piece = round_log(rng, rng.uniform(0.105, 0.125), rng.uniform(0.58, 0.68))
            parts.append(piece.moved((x, 0.1 + 0.19 * row, rng.normal(0, 0.025))))
    parts += [post(rng, 0.95, 0.04).moved((x, 0, z)) for x in (-0.81, 0.81) for z in (-0.19, 0.19)]
    blade = [
        floats([(-w, y, t), (w, y, t), (w, y, -t), (-w, y, -t)])
        for y, w, t in ((-0.04, 0.09, 0.002), (0.06, 0.05, 0.018), (0.14, 0.05, 0.024))
    ]
    axe = [
        welded(faceted(loft(blade, [IRON * 8, IRON * 2, IRON]), 1)),
        log(rng, [(0.07, 0.1, 0), (-0.3, 0.11, 0), (-0.58, 0.08, 0)], (0.018, 0.017, 0.023), 6, HEART * 0.6),
    ]
    stump = [round_log(rng, 0.23, 0.5).turned(0, np.pi / 2).moved((0, 0.13, 0))]
    stump.append(merge(axe).turned(2, -0.5).moved((0, 0.39, 0)))
    return merge([*parts, merge(stump).turned(1, 2.7).moved((0.6, 0, 0.75))])


def lantern(rng: Rng) -> Lamp:
    """The light hangs at (0, 1.66, 0.5)."""
    cap = [(0.17, 0.13), (0.17, 0.15), (0.06, 0.24), (0.045, 0.28), (0.015, 0.29)]
    iron = [lathe(profile, 6, IRON * 0.6) for profile in (cap, [(0.04, -0.19), (0.11, -0.15), (0.11, -0.12)])]
    for a in np.arange(6) * np.pi / 3:
        iron.append(tube([polar(a, 0.097, -0.13), polar(a, 0.132, 0.14)], 0.011, 4, IRON * 0.6))
    iron.append(tube([(0, 0.28, 0), (0, 0.39, 0)], 0.01, 4, IRON))
    hanging = vec(0, 1.66, 0.5)
    parts = [
        post(rng, 2.2, 0.075),
        foot_stones(rng),
        hewn(rng, [(0, 2.04, -0.17), (0, 2.06, 0.25), (0, 2.06, 0.64)], (0.05, 0.05, 0.042), 6, WEATHERED),
        hewn(rng, [(0, 1.68, 0.02), (0, 2.04, 0.3)], 0.03, 5, WEATHERED),
        binding(1.6, 1.7, 0.078, 3, ROPE),
        welded(faceted(merge(iron), 1)).moved(hanging),
    ]
    glass = lathe([(0.093, -0.125), (0.128, 0.135)], 6, (0.5, 0.25, 0.05)).moved(hanging)
    return Lamp(merge(parts), replace(glass, emission=(3.0, 1.3, 0.25)))
