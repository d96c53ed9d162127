"""Hard-edged and turned shapes, for things that are made rather than grown."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from arrays import floats, vec
from mesh import Mesh, column, faceted, loft


def welded(mesh: Mesh) -> Mesh:
    """Joins the vertices that are alike in every way, which halves a flat-shaded file."""
    rows = np.hstack([mesh.positions, mesh.normals, mesh.colors]).round(4) + 0.0
    _, first, index = np.unique(rows, axis=0, return_index=True, return_inverse=True)
    return replace(
        mesh,
        positions=mesh.positions[first],
        normals=mesh.normals[first],
        colors=mesh.colors[first],
        faces=index.ravel()[mesh.faces],
    )


def mirrored(mesh: Mesh) -> Mesh:
    flip = vec(-1, 1, 1)
    return replace(
        mesh, positions=mesh.positions * flip, normals=mesh.normals * flip, faces=mesh.faces[:, ::-1]
    )


def block(at: ArrayLike, size: ArrayLike, bevel: float, color: ArrayLike, ends: bool = True) -> Mesh:
    """Without `ends` it is open at the top and bottom, for a beam whose ends are hidden."""
    w, h, d = floats(size) / 2
    rings = []
    levels = [(-h, bevel), (bevel - h, 0), (h - bevel, 0), (h, bevel)] if ends else [(-h, 0), (h, 0)]
    for y, inset in levels:
        x, z, cut = w - inset, d - inset, bevel - 0.6 * inset
        half = floats([(x - cut, y, z), (x, y, z - cut), (x, y, cut - z), (x - cut, y, -z)])
        rings.append(np.concatenate([half, half * vec(-1, 1, -1)]))
    return welded(faceted(loft(rings, color, ends), 1)).moved(at)


def lathe(profile: ArrayLike, sides: int, color: ArrayLike) -> Mesh:
    """Turns rows of (radius, y) about Y, bottom first. A row that is repeated makes a crease."""
    mesh = column([(y, r, r, 0) for r, y in floats(profile)], sides, color)
    a, b, c = mesh.positions[mesh.faces.T]
    return replace(mesh, faces=mesh.faces[np.linalg.norm(np.cross(b - a, c - a), axis=1) > 1e-12])
