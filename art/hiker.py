"""The hiker's colours, and the parts of the figure that do not bend much. The back is toward +Z."""

import numpy as np

from arrays import Floats, floats, polar, vec
from mesh import Mesh, ball, column, loft, merge, tube

JACKET, TROUSERS = vec(0.62, 0.085, 0.024), vec(0.05, 0.07, 0.1)
SKIN, HAIR = vec(0.66, 0.38, 0.25), vec(0.11, 0.045, 0.02)
LEATHER, CANVAS = vec(0.13, 0.058, 0.026), vec(0.04, 0.135, 0.15)
WOOL, SCARF = vec(0.58, 0.48, 0.32), vec(0.75, 0.4, 0.04)
FELT, BRASS = vec(0.33, 0.21, 0.09), vec(0.7, 0.5, 0.16)


def shades(color: Floats, *levels: float) -> Floats:
    return color * floats(levels)[:, None]


def torso() -> list[Mesh]:
    hips = [(0.78, 0.1, 0.07, 0), (0.85, 0.19, 0.115, 0), (0.95, 0.17, 0.11, 0)]
    coat = [
        (0.86, 0.2, 0.135, 0),
        (0.9, 0.205, 0.14, 0),
        (1.03, 0.178, 0.125, 0),
        (1.2, 0.195, 0.145, -0.008),
        (1.35, 0.215, 0.13, 0),
        (1.42, 0.205, 0.1, 0),
        (1.47, 0.08, 0.07, 0),
    ]
    zipper = [(0, y, z - depth - 0.001) for y, _, depth, z in coat[:-1]]
    return [
        column(hips, 10, TROUSERS, 0.15),
        column(coat, 12, shades(JACKET, 0.6, 1, 0.9, 1, 1, 1.1, 1), 0.2),
        tube(zipper, 0.009, 4, WOOL, 0.5),
        column([(1.0, 0.187, 0.134, 0), (1.04, 0.185, 0.133, 0)], 12, LEATHER, 0.2),
    ]


def head() -> list[Mesh]:
    face = [(1.475, 0.04, 0.04, -0.03), (1.51, 0.085, 0.088, -0.016), (1.57, 0.102, 0.104, -0.01)]
    hair = [(1.505, 0.075, 0.06, 0.045), (1.55, 0.112, 0.092, 0.03), (1.67, 0.104, 0.105, 0.002)]
    parts = [
        column([*face, (1.66, 0.096, 0.098, -0.01)], 12, SKIN),
        column(hair, 10, shades(HAIR, 0.8, 1.3, 1)),
        ball((0, 1.562, -0.116), (0.017, 0.018, 0.02), 10, SKIN * vec(1.05, 0.85, 0.8)),
    ]
    for side in (-1, 1):
        parts.append(ball((side * 0.04, 1.592, -0.103), (0.011, 0.016, 0.008), 10, 0.012))
        parts.append(ball((side * 0.106, 1.572, -0.015), (0.014, 0.026, 0.018), 8, SKIN))
    return parts


def hat() -> Mesh:
    profile = ((0.1, 0), (0.195, -0.012), (0.198, -0.002), (0.118, 0.014), (0.114, 0.016), (0.109, 0.046))
    profile_top = ((0.105, 0.048), (0.092, 0.1), (0.068, 0.116), (0.03, 0.1))
    angles = np.arange(14) * 2 * np.pi / 14
    rings = [
        floats([polar(a, r, y + 0.3 * max(r - 0.12, 0) * np.sin(a) ** 2) for a in angles]) * vec(1, 1, 1.08)
        for r, y in (*profile, *profile_top)
    ]
    band = JACKET * 0.45
    colors = [FELT * 0.7, FELT, FELT * 1.25, FELT, band, band, FELT, FELT * 1.15, FELT * 1.2, FELT * 0.8]
    quill = [(0.112, 0.025, -0.01), (0.125, 0.07, 0.035), (0.13, 0.11, 0.085), (0.13, 0.125, 0.14)]
    feather = tube(quill, (0.004, 0.019, 0.021, 0.002), 4, [WOOL, WOOL, WOOL, JACKET], 0.6)
    return merge([loft(rings, colors), feather]).turned(0, 0.1).moved((0, 1.637, -0.005))


def scarf() -> list[Mesh]:
    wrap = [
        (1.425, 0.1, 0.1, 0),
        (1.455, 0.13, 0.128, 0),
        (1.478, 0.11, 0.11, 0),
        (1.495, 0.116, 0.114, 0.004),
    ]
    # Blown out over the shoulder, where it shows from behind.
    tail = [(-0.07, 1.48, 0.06), (-0.16, 1.49, 0.09), (-0.24, 1.49, 0.12), (-0.31, 1.44, 0.17)]
    tail += [(-0.35, 1.42, 0.2), (-0.41, 1.42, 0.24)]
    ribbon = floats([(0, 0.04, -0.01), (0.006, 0, 0.008), (0, -0.04, 0.01), (-0.006, 0, -0.008)])
    front = [(0.05, 1.46, -0.11), (0.06, 1.37, -0.142), (0.055, 1.22, -0.163)]
    return [
        column([*wrap, (1.52, 0.08, 0.08, 0.01)], 10, shades(SCARF, 0.7, 1, 0.75, 1, 0.8)),
        loft([ribbon[::-1] + floats(p) for p in tail], [SCARF, SCARF, SCARF, SCARF, WOOL, SCARF]),
        tube(front, 0.04, 4, SCARF, 0.3, caps=True),
    ]


def backpack() -> list[Mesh]:
    sack = [(0.93, 0.12, 0.06, 0.215), (0.97, 0.16, 0.1, 0.22), (1.12, 0.168, 0.112, 0.225)]
    lid = [(1.21, 0.166, 0.114, 0.228), (1.29, 0.17, 0.116, 0.222), (1.345, 0.13, 0.085, 0.21)]
    pocket = [(0.985, 0.06, 0.02, 0.33), (1.005, 0.074, 0.036, 0.335), (1.11, 0.074, 0.036, 0.337)]
    flap = [(1.09, 0.078, 0.042, 0.338), (1.135, 0.072, 0.03, 0.335)]
    parts = [
        column([*sack, (1.3, 0.15, 0.095, 0.22)], 12, [LEATHER, CANVAS * 0.9, CANVAS * 1.15, CANVAS], 0.45),
        column(lid, 12, shades(CANVAS, 1.5, 1.7, 1.7), 0.45),
        column(pocket, 8, FELT, 0.6),
        column(flap, 8, LEATHER * 1.5, 0.6),
    ]
    # The ends step inward in rings, which read as the turns of the blanket.
    roll = ((0.245, 0.018, 0.25), (0.262, 0.034, 1), (0.245, 0.05, 0.3), (0.255, 0.068, 1), (0.235, 0.08, 1))
    rows = [(-y, r, shade) for y, r, shade in roll] + [(0, 0.076, 1), *reversed(roll)]
    blanket = column([(y, r, r, 0) for y, r, _ in rows], 10, shades(WOOL, *(row[2] for row in rows)))
    parts.append(blanket.turned(2, np.pi / 2).moved((0, 1.405, 0.225)))
    for side in (-1, 1):
        x = side * 0.105
        tie = column([(-0.014, 0.083, 0.083, 0), (0.014, 0.083, 0.083, 0)], 10, LEATHER)
        strap = [(x, 1.35, 0.28), (x, 1.295, 0.334), (x, 1.21, 0.338), (x, 1.1, 0.33), (x, 0.97, 0.314)]
        harness = [(1.36, 0.14), (1.45, 0.05), (1.447, -0.05), (1.35, -0.125), (1.2, -0.143), (1.04, -0.112)]
        pouch = [(0.97, 0.02, 0.04, 0), (1.0, 0.04, 0.058, 0), (1.12, 0.04, 0.058, 0), (1.15, 0.02, 0.04, 0)]
        parts += [
            tie.turned(2, np.pi / 2).moved((x, 1.405, 0.225)),
            tube(strap, 0.016, 4, LEATHER * 1.3, 0.5),
            tube([(x * 1.15, y, z) for y, z in harness], 0.027, 4, LEATHER, 0.4),
            ball((x, 1.2, 0.345), (0.021, 0.022, 0.008), 10, BRASS),
            column(pouch, 8, FELT, 0.3).moved((side * 0.175, 0, 0.235)),
        ]
    return parts
