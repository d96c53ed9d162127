"""A grey wolf, with a dark saddle and a pale throat. The nose is toward -Z."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from arrays import Floats, Rng, floats, mix, smoothstep, vec
from mesh import Mesh, ball, column, faceted, merge, solid, tube
from rig import SIDES, Figure, Part, chain, figure, rigid
from shapes import mirrored
from wolf_clips import CLIPS, SKELETON

SADDLE, GREY = vec(0.018, 0.02, 0.028), vec(0.095, 0.098, 0.115)
TAN, CREAM = vec(0.21, 0.15, 0.1), vec(0.5, 0.46, 0.39)
BLACK, AMBER, GUM = vec(0.01, 0.01, 0.012), vec(0.95, 0.55, 0.03), vec(0.3, 0.04, 0.045)


def lengthwise(sections: ArrayLike, sides: int, color: ArrayLike, squareness: float = 0.0) -> Mesh:
    """A form from rows of (z, half width, half height, y), front first."""
    return column(floats(sections) * vec(1, 1, 1, -1), sides, color, squareness).turned(0, np.pi / 2)


def coat(mesh: Mesh, pale: ArrayLike = 0.0) -> Mesh:
    """Dark where it faces the sky and pale beneath, and the more so by `pale`."""
    up = mesh.normals[:, 1] - floats(pale)
    return replace(
        mesh, colors=mix(mix(CREAM, GREY, smoothstep(-0.75, -0.1, up)), SADDLE, smoothstep(0.2, 0.9, up))
    )


def fur(rng: Rng, mesh: Mesh) -> Mesh:
    facets = faceted(mesh, 0.7)
    return replace(
        facets, colors=facets.colors * np.repeat(rng.uniform(0.93, 1.07, (len(mesh.faces), 1)), 3, 0)
    )


def tuft(root: Floats, tip: Floats, width: float, color: Floats) -> Mesh:
    return tube([root, tip], (width, 0.002), 4, [color * 0.9, color * 1.1])


def body(rng: Rng) -> Part:
    sections = [
        (-0.6, 0.07, 0.075, 0.83),
        (-0.52, 0.118, 0.135, 0.785),
        (-0.42, 0.152, 0.195, 0.7),
        (-0.3, 0.16, 0.215, 0.62),
        (-0.16, 0.148, 0.195, 0.605),
        (0.0, 0.128, 0.16, 0.615),
        (0.16, 0.104, 0.118, 0.645),
        (0.3, 0.118, 0.124, 0.64),
        (0.41, 0.1, 0.108, 0.63),
        (0.47, 0.045, 0.055, 0.64),
    ]
    trunk = lengthwise(sections, 10, 0)
    parts = [coat(trunk, 0.3 * smoothstep(-0.3, -0.5, trunk.positions[:, 2]))]
    for z, width, height, y in sections[1:3]:
        for a in np.linspace(-np.pi, np.pi, 10, endpoint=False) + (0.31 if z < -0.5 else 0):
            out = vec(np.sin(a) * width, np.cos(a) * height, 0)
            color = mix(
                mix(CREAM, GREY * 1.3, smoothstep(-0.7, 0, np.cos(a))), SADDLE, smoothstep(0.4, 1, np.cos(a))
            )
            tip = vec(0, y - 0.085, z + rng.uniform(0.1, 0.14)) + out * 1.38
            parts.append(tuft(vec(0, y + 0.02, z - 0.01) + out * 0.72, tip, 0.06, color))
    mesh = fur(rng, merge(parts))
    joints = ("spine", 0.28, 0.05), ("chest", 0.02, -0.2), ("neck", -0.3, -0.48), ("head", -0.5, -0.62)
    return mesh, chain(mesh.positions[:, 2], "hips", *joints)


def head(rng: Rng) -> list[Part]:
    sections = [
        (-0.865, 0.027, 0.02, 0.812),
        (-0.81, 0.038, 0.03, 0.817),
        (-0.745, 0.048, 0.04, 0.825),
        (-0.7, 0.08, 0.074, 0.842),
        (-0.63, 0.106, 0.098, 0.842),
        (-0.56, 0.096, 0.092, 0.84),
        (-0.51, 0.05, 0.05, 0.83),
    ]
    skull = lengthwise(sections, 8, 0, 0.15)
    skull = coat(skull, 0.42 + 0.25 * smoothstep(-0.68, -0.76, skull.positions[:, 2]))
    corners = [(0.022, 0.915, -0.625), (0.104, 0.875, -0.6), (0.058, 0.89, -0.54), (0.092, 1.035, -0.595)]
    hollow = floats([(0.042, 0.918, -0.623), (0.093, 0.897, -0.607), (0.087, 1.005, -0.604)])
    half = merge(
        [
            solid(corners, [(0, 3, 1), (1, 3, 2), (2, 3, 0)], [GREY, GREY, SADDLE, SADDLE]),
            solid(hollow, [(0, 2, 1)], [TAN, TAN * 1.6, TAN * 0.5]),
            tuft(vec(0.06, 0.81, -0.665), vec(0.158, 0.785, -0.55), 0.046, CREAM),
            tuft(vec(0.075, 0.85, -0.63), vec(0.152, 0.85, -0.53), 0.038, GREY * 1.6),
            tube([(0.026, 0.882, -0.722), (0.054, 0.893, -0.704), (0.081, 0.897, -0.67)], 0.008, 3, SADDLE),
            tube([(0.025, 0.803, -0.83), (0.025, 0.768, -0.828)], (0.007, 0.001), 3, 0.9),
        ]
    )
    eye = merge(
        [
            ball((0.053, 0.874, -0.705), (0.016, 0.012, 0.016), 14, AMBER),
            ball((0.056, 0.875, -0.716), (0.007, 0.009, 0.007), 8, BLACK),
        ]
    )
    nose = ball((0, 0.822, -0.866), (0.024, 0.018, 0.018), 12, BLACK)
    chin = [(-0.845, 0.018, 0.01, 0.782), (-0.77, 0.034, 0.018, 0.775), (-0.64, 0.055, 0.032, 0.772)]
    tongue = lengthwise([(-0.825, 0.012, 0.004, 0.792), (-0.68, 0.032, 0.008, 0.797)], 6, GUM)
    fang = tube([(0.015, 0.785, -0.835), (0.015, 0.812, -0.837)], (0.005, 0.001), 3, 0.9)
    return [
        rigid(merge([fur(rng, merge([skull, half, mirrored(half)])), eye, mirrored(eye), nose]), "head"),
        rigid(merge([fur(rng, lengthwise(chin, 6, CREAM)), tongue, fang, mirrored(fang)]), "jaw"),
    ]


def tail(rng: Rng) -> Part:
    path = [
        (0, 0.68, 0.42),
        (0, 0.655, 0.52),
        (0, 0.58, 0.63),
        (0, 0.48, 0.72),
        (0, 0.41, 0.79),
        (0, 0.37, 0.87),
    ]
    brush = coat(tube(path, (0.035, 0.046, 0.072, 0.074, 0.05, 0.003), 6, 0))
    brush.colors = mix(brush.colors, SADDLE * 0.6, smoothstep(0.72, 0.8, brush.positions[:, 2]))
    mesh = fur(rng, brush)
    return mesh, chain(mesh.positions[:, 2], "hips", ("tail", 0.42, 0.52), ("tail_tip", 0.56, 0.72))


def legs(rng: Rng, name: str, side: int) -> list[Part]:
    paw = [(0, 0.042, 0.062, -0.025), (0.03, 0.043, 0.06, -0.024), (0.06, 0.03, 0.034, -0.002)]
    fore = [(0.13, 0.029, 0.032, 0), (0.3, 0.036, 0.044, 0.025), (0.39, 0.045, 0.06, 0.045)]
    fore += [(0.5, 0.06, 0.088, 0.02), (0.63, 0.064, 0.098, -0.005), (0.74, 0.025, 0.05, 0)]
    hind = [(0.15, 0.026, 0.03, 0.012), (0.22, 0.029, 0.04, 0.02), (0.3, 0.035, 0.048, -0.035)]
    hind += [(0.41, 0.052, 0.085, -0.095), (0.53, 0.066, 0.118, -0.085), (0.64, 0.06, 0.105, -0.06)]
    hind += [(0.72, 0.02, 0.05, -0.06)]
    plans = (
        (fore, -0.29, "chest", (("upper_arm", 0.76, 0.56), ("forearm", 0.45, 0.33), ("hand", 0.17, 0.08))),
        (hind, 0.41, "hips", (("thigh", 0.76, 0.56), ("shin", 0.48, 0.35), ("foot", 0.27, 0.17))),
    )
    parts = []
    for rows, z, parent, joints in plans:
        limb = column([*paw, *rows], 6, 0, 0.1).moved((side * 0.095, 0, z))
        y = limb.positions[:, 1]
        limb.colors = mix(mix(CREAM, TAN, smoothstep(0.03, 0.28, y)), GREY, smoothstep(0.28, 0.5, y))
        limb.colors = mix(limb.colors, SADDLE, smoothstep(0.6, 0.8, y))
        mesh = fur(rng, limb)
        bones = [(f"{bone}.{name}", start, end) for bone, start, end in joints]
        parts.append((mesh, chain(mesh.positions[:, 1], parent, *bones)))
    return parts


def wolf(rng: Rng) -> Figure:
    limbs = [part for name, side in SIDES for part in legs(rng, name, side)]
    return figure([body(rng), *head(rng), tail(rng), *limbs], SKELETON, CLIPS)
