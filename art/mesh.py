"""A vertex-coloured triangle mesh, and the shapes that models are built from."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from arrays import GOLDEN_ANGLE, Floats, Ints, floats, polar, unit, vec

Face = tuple[int, int, int]


@dataclass
class Mesh:
    positions: Floats
    normals: Floats
    colors: Floats
    faces: Ints
    double_sided: bool = False
    roughness: float = 0.9
    emission: tuple[float, float, float] | None = None

    def moved(self, offset: ArrayLike) -> "Mesh":
        return replace(self, positions=self.positions + floats(offset))

    def turned(self, axis: int, angle: float) -> "Mesh":
        a, b = (axis + 1) % 3, (axis + 2) % 3
        m = np.eye(3)
        m[[a, a, b, b], [a, b, a, b]] = np.cos(angle), np.sin(angle), -np.sin(angle), np.cos(angle)
        return replace(self, positions=self.positions @ m, normals=self.normals @ m)


def face_normals(positions: Floats, faces: Ints) -> Floats:
    """Not normalised: longer for larger faces."""
    a, b, c = positions[faces.T]
    return floats(np.cross(b - a, c - a))


def solid(points: ArrayLike, triangles: ArrayLike, color: ArrayLike) -> Mesh:
    """A smooth-shaded mesh, in one colour or one for each point."""
    positions, faces = floats(points), np.array(triangles, dtype=np.int64)
    normals = np.zeros_like(positions)
    np.add.at(normals, faces, face_normals(positions, faces)[:, None])
    return Mesh(positions, unit(normals), floats(np.broadcast_to(floats(color), positions.shape)), faces)


def merge(parts: Sequence[Mesh]) -> Mesh:
    starts = np.cumsum([0] + [len(p.positions) for p in parts[:-1]])
    return Mesh(
        np.concatenate([p.positions for p in parts]),
        np.concatenate([p.normals for p in parts]),
        np.concatenate([p.colors for p in parts]),
        np.concatenate([p.faces + start for p, start in zip(parts, starts, strict=True)]),
    )


def faceted(mesh: Mesh, hardness: float) -> Mesh:
    """Splits the vertices and bends their normals toward those of the faces."""
    corners = mesh.faces.ravel()
    flat = np.repeat(unit(face_normals(mesh.positions, mesh.faces)), 3, axis=0)
    normals = unit(flat * hardness + mesh.normals[corners] * (1 - hardness))
    return Mesh(
        mesh.positions[corners], normals, mesh.colors[corners], np.arange(len(corners)).reshape(-1, 3)
    )


def card(points: ArrayLike, color: ArrayLike) -> Mesh:
    """A triangle with two fronts: a double-sided material would flip its soft normals."""
    mesh = solid(points, [(0, 1, 2)], color)
    return replace(mesh, faces=np.array([(0, 1, 2), (0, 2, 1)], dtype=np.int64))


def loft(rings: Sequence[Floats], color: ArrayLike, caps: bool = True) -> Mesh:
    """Skins rings that run anticlockwise seen from the far end, in one colour or one for each ring."""
    n, last = len(rings[0]), (len(rings) - 1) * len(rings[0])
    faces: list[Face] = []
    for start in range(0, last, n):
        for i in range(n):
            a, b = start + i, start + (i + 1) % n
            faces += [(a, b, b + n), (a, b + n, a + n)]
    if caps:
        for i in range(1, n - 1):
            faces += [(0, i + 1, i), (last, last + i, last + i + 1)]
    colors = np.repeat(np.broadcast_to(floats(color), (len(rings), 3)), n, axis=0)
    return solid(np.concatenate(rings), faces, colors)


def column(sections: ArrayLike, sides: int, color: ArrayLike, squareness: float = 0.0) -> Mesh:
    """An upright form from rows of (y, half width, half depth, z), bottom first."""
    circle = floats([polar(2 * np.pi * i / sides, 1) for i in range(sides)]).round(9)
    circle = np.sign(circle) * np.abs(circle) ** (1 - squareness)
    return loft([circle * vec(w, 0, d) + vec(0, y, z) for y, w, d, z in floats(sections)], color)


def tube(
    path: ArrayLike, radius: ArrayLike, sides: int, color: ArrayLike, flat: float = 1.0, caps: bool = False
) -> Mesh:
    """`flat` below 1 makes a strap, whose width starts out along X."""
    points = floats(path)
    radii = np.broadcast_to(floats(radius), len(points))
    angles = np.arange(sides)[:, None] * 2 * np.pi / sides
    side, rings = vec(1, 0.001, 0.002), []
    for point, tangent, r in zip(points, unit(floats(np.gradient(points, axis=0))), radii, strict=True):
        side = unit(side - tangent * (side @ tangent))
        rings.append(point + r * (np.cos(angles) * side + flat * np.sin(angles) * np.cross(tangent, side)))
    return loft(rings, color, caps)


def hull(points: Floats) -> Ints:
    """Convex hull by insertion; the points must be in general position."""
    faces: list[Face] = [(0, 1, 2), (0, 2, 1)]
    for new in range(3, len(points)):
        table = np.array(faces, dtype=np.int64)
        seen = (face_normals(points, table) * (points[new] - points[table[:, 0]])).sum(axis=1) > 0
        edges = {(int(f[i]), int(f[(i + 1) % 3])) for f in table[seen] for i in range(3)}
        faces = [f for f, hidden in zip(faces, seen, strict=True) if not hidden]
        faces += [(a, b, new) for a, b in sorted(edges) if (b, a) not in edges]
    return np.array(faces, dtype=np.int64)


def sphere_points(count: int) -> Floats:
    heights = 1 - (2 * np.arange(count) + 1) / count
    return floats([polar(i * GOLDEN_ANGLE, np.sqrt(1 - y * y), y) for i, y in enumerate(heights)])


def ball(at: ArrayLike, radii: ArrayLike, count: int, color: ArrayLike) -> Mesh:
    """An ellipsoid of `count` points, which is 2 * count - 4 triangles."""
    points = sphere_points(count)
    return solid(points * floats(radii) + floats(at), hull(points), color)
