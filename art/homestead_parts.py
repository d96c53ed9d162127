"""The logs, boards, stonework and shingles that the homestead is built from, each in few vertices."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from arrays import UP, Floats, Rng, floats, mix, smoothstep, unit, vec
from items import HEART
from mesh import Mesh, faceted, loft, merge, solid, tube
from shapes import welded
from stones import BUFF, GREY, MOSS

TIMBER, WEATHERED, TARRED = vec(0.25, 0.115, 0.042), vec(0.21, 0.125, 0.062), vec(0.075, 0.038, 0.018)
SHINGLE, PAINT, CREAM = vec(0.17, 0.06, 0.035), vec(0.03, 0.16, 0.15), vec(0.72, 0.62, 0.44)


def varied(rng: Rng, color: Floats) -> Floats:
    return color * rng.uniform(0.78, 1.22) * rng.uniform(0.96, 1.04, 3)


def sheet(outline: ArrayLike, color: ArrayLike) -> Mesh:
    """A convex polygon, anticlockwise from the front."""
    return solid(outline, [(0, i, i + 1) for i in range(1, len(floats(outline)) - 1)], color)


def pane(at: ArrayLike, width: float, height: float, color: ArrayLike) -> Mesh:
    """Faces +Z; its corners start at the bottom left."""
    corners = floats([(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0)])
    return sheet(corners * vec(width / 2, height / 2, 0) + floats(at), color)


def board(at: ArrayLike, size: ArrayLike, color: ArrayLike, ends: bool = True) -> Mesh:
    """A `block` with no bevel, at a quarter of the size. Two colours shade it from bottom to top."""
    square = floats([(1, 0, 1), (1, 0, -1), (-1, 0, -1), (-1, 0, 1)])
    rings = [(square + y * UP) * floats(size) / 2 for y in (-1, 1)]
    return welded(faceted(loft(rings, color, ends), 1)).moved(at)


def log(rng: Rng, path: ArrayLike, radius: ArrayLike, sides: int, color: Floats, ends: bool = True) -> Mesh:
    """Streaked along its length and dark underneath, with pale sawn ends."""
    mesh = tube(path, radius, sides, varied(rng, color))
    streaks = np.tile(rng.uniform(0.85, 1.15, sides), len(floats(path)))
    mesh.colors *= (streaks * (0.5 + 0.6 * smoothstep(-0.9, 0.4, mesh.normals[:, 1])))[:, None]
    outlines = (mesh.positions[:sides][::-1], mesh.positions[-sides:]) if ends else ()
    return merge([mesh, *(sheet(outline, varied(rng, mix(color, HEART, 0.6))) for outline in outlines)])


def hewn(rng: Rng, path: ArrayLike, radius: ArrayLike, sides: int, color: Floats) -> Mesh:
    """A log that shows the axe's facets."""
    return welded(faceted(log(rng, path, radius, sides, color), 0.8))


def masonry(rng: Rng, width: float, courses: ArrayLike, stone_m: float) -> Mesh:
    """The faces of stones on the plane z = 0, between the heights in `courses`, mossy near the ground."""
    parts = []
    for row, (low, high) in enumerate(pairwise(floats(courses))):
        count = max(round(width / stone_m), 1) + row % 2
        joints = np.linspace(-width / 2, width / 2, count + 1)
        joints[1:-1] += rng.uniform(-0.25, 0.25, count - 1) * width / count
        for left, right in pairwise(joints):
            back = floats([(left, low, 0), (right, low, 0), (right, high, 0), (left, high, 0)])
            inward = np.sign(back.mean(axis=0) - back).round() * vec(1, 1, 0)
            front = back + inward * rng.uniform(0.025, 0.08, (4, 3)) + vec(0, 0, rng.uniform(0.04, 0.08))
            tint = mix(mix(GREY, BUFF, rng.random()), MOSS, rng.uniform(-0.4, 0.6) * (low < 0))
            stone = loft([back, front], varied(rng, tint) * vec(0.5, 1.2)[:, None])
            stone.normals = unit(np.concatenate([-inward, -0.12 * inward]) + vec(0, 0, 1))
            parts.append(replace(stone, faces=stone.faces[stone.faces.max(axis=1) >= 4]))
    return merge(parts)


def stonework(rng: Rng, width: float, depth: float, courses: ArrayLike, stone_m: float) -> Mesh:
    """Four walls of `masonry` round a core."""
    low, high = floats(courses)[[0, -1]]
    parts = [board((0, (low + high) / 2, 0), (width, high - low, depth), GREY * 0.7)]
    for quarter, (along, across) in enumerate([(width, depth), (depth, width)] * 2):
        wall = masonry(rng, along, courses, stone_m).moved((0, 0, across / 2))
        parts.append(wall.turned(1, quarter * np.pi / 2))
    return merge(parts)


def shingled(rng: Rng, width: float, length: float, rows: int, columns: int, pitch: float) -> Mesh:
    """A roof that falls toward +Z from its top edge, which lies along X through the origin."""
    parts = [board((0, -0.04, length / 2), (width - 0.04, 0.08, length), TARRED)]
    for row in range(rows):
        joints = (np.arange(columns + 1 + row % 2) - row % 2 / 2 - columns / 2) * width / columns
        joints[1:-1] += rng.uniform(-0.15, 0.15, len(joints) - 2) * width / columns
        for left, right in pairwise(np.clip(joints, -width / 2, width / 2)):
            top, butt = row * length / rows, (row + 1) * length / rows + rng.uniform(0.02, 0.1)
            edge = ((0.005, top), (rng.uniform(0.055, 0.08), butt), (0, butt - 0.01))
            points = [(x, y, z) for y, z in edge for x in (left + 0.008, right - 0.008)]
            tint = mix(varied(rng, SHINGLE), MOSS, rng.uniform(-1.5, 0.45) + 0.04 * row)
            colors = tint * np.repeat(vec(0.6, 1.25, 0.2), 2)[:, None]
            shingle = solid(points, [(0, 2, 3), (0, 3, 1), (2, 4, 5), (2, 5, 3)], colors)
            shingle.normals[:4] = UP
            parts.append(shingle)
    return merge(parts).turned(0, pitch)
