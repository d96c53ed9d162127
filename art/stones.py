"""The boulder and the cairn."""

import numpy as np

from arrays import Floats, Rng, floats, mix, polar, smoothstep, unit, vec
from mesh import Mesh, faceted, hull, loft, merge, solid, sphere_points
from occlusion import occluded

GREY, BUFF, MOSS = vec(0.2, 0.2, 0.2), vec(0.28, 0.24, 0.185), vec(0.075, 0.115, 0.03)


def chiselled(rng: Rng, planes: int, size: Floats) -> Mesh:
    """What is left of a block after `planes` cuts, with its edges chipped."""
    normals = unit(sphere_points(planes) + rng.normal(0, 0.2, (planes, 3)))
    duals = normals / rng.uniform(0.85, 1.1, (planes, 1))
    # Each face of the dual hull is a corner where three cuts meet.
    meetings = hull(duals)
    corners = np.linalg.solve(duals[meetings], np.ones((len(meetings), 3, 1)))[..., 0]
    inset = []
    for plane in range(planes):
        outline = corners[(meetings == plane).any(axis=1)]
        if len(outline):
            inset.append(mix(outline, outline.mean(axis=0), rng.uniform(0.06, 0.22, len(outline))))
    points = np.concatenate(inset)
    points = (points + rng.normal(0, 0.004, points.shape)) * size / np.ptp(points, axis=0)
    # A broad foot makes it sit in the ground, not balance on it.
    points[:, 1] = np.maximum(points[:, 1], rng.normal(-0.25 * size[1], 0.002, len(points)))
    return solid(points, hull(points), GREY)


def boulder(rng: Rng) -> Mesh:
    block = chiselled(rng, 14, vec(1.5, 1.55, 1.35))
    block = block.moved((-0.1, -0.3 - block.positions[:, 1].min(), 0))
    mesh = merge([block, chiselled(rng, 7, vec(0.85, 0.95, 0.95)).moved((0.38, -0.06, 0.3))])
    mesh = faceted(occluded(mesh, 0.45, 0.6), 0.85)
    x, y, z = mesh.positions.T
    tint = mix(GREY, BUFF, 0.45 + 0.6 * mesh.normals @ vec(0.6, 0.2, -0.7))
    moss = smoothstep(0.5, 0.9, mesh.normals[:, 1]) * smoothstep(-0.6, 0.6, np.sin(4 * x + 3 * z) + y - 0.3)
    mesh.colors *= mix(tint, MOSS, 0.9 * moss) / GREY * (0.65 + 0.4 * smoothstep(-0.1, 0.6, y))[:, None]
    return mesh


def slab(rng: Rng, radius: float, thickness: float, sides: int) -> Mesh:
    angles = (np.arange(sides) + rng.uniform(-0.3, 0.3, sides)) * 2 * np.pi / sides
    outline = floats([polar(a, radius * rng.uniform(0.88, 1.12)) for a in angles]) * vec(1, 1, 0.86)
    rings = [
        outline * (scale + rng.normal(0, 0.025, (sides, 1))) + vec(0, y * thickness, 0)
        for y, scale in ((0, 0.84), (0.45, 1), (1, 0.87))
    ]
    tint = mix(GREY, BUFF, rng.random()) * rng.uniform(0.7, 1.35)
    return loft(rings, tint * vec(0.45, 1, 1.1)[:, None]).turned(1, rng.uniform(0, 7))


def cairn(rng: Rng) -> Mesh:
    parts = [slab(rng, 0.4, 0.42, 5).moved(polar(i * 2.094, 0.33, -0.2)) for i in range(3)]
    for part in parts:
        part.colors = mix(part.colors, MOSS, rng.uniform(0, 0.6, len(part.colors)))
    y = 0.2
    courses = ((0.56, 0.2), (0.46, 0.15), (0.47, 0.2), (0.36, 0.14), (0.37, 0.19), (0.27, 0.15), (0.24, 0.16))
    for radius, thickness in courses:
        stone = slab(rng, radius, thickness + 0.025, 7 if radius > 0.4 else 6).turned(0, rng.normal(0, 0.06))
        parts.append(stone.moved(polar(rng.uniform(0, 7), 0.04, y - 0.01)))
        y += thickness
    # The top stone is level and centred, for the flame to stand on.
    parts.append(slab(rng, 0.24, 1.5 - y, 7).moved((0, y, 0)))
    return faceted(occluded(merge(parts), 0.35, 0.3), 0.7)
