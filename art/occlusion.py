"""Bakes ambient occlusion into vertex colours."""

from dataclasses import replace

import numpy as np

from arrays import floats, unit, vec
from mesh import Mesh, sphere_points


def occluded(mesh: Mesh, strength: float, reach: float) -> Mesh:
    """Darkens each vertex by the share of its sky that the mesh hides within `reach` metres."""
    origins = mesh.positions + mesh.normals * reach * 0.03
    hidden, total = np.zeros((2, len(origins)))
    for ray in sphere_points(64):
        weight = mesh.normals @ ray
        facing = np.flatnonzero(weight > 0)
        # In the ray's frame a hit is a point in a flat triangle.
        side = unit(floats(np.cross(ray, vec(0.3, 0.1, 0.9))))
        frame = np.stack([side, np.cross(ray, side), ray], axis=1)
        corners, points = (mesh.positions @ frame)[mesh.faces], origins[facing] @ frame
        flat = np.concatenate([corners[..., :2], np.ones((len(corners), 3, 1))], axis=2)
        usable = np.abs(np.linalg.det(flat)) > 1e-10
        lifted = np.column_stack([points[:, :2], np.ones(len(points))])
        shares = lifted @ np.linalg.inv(flat[usable])
        distance = np.einsum("tpc,tc->tp", shares, corners[usable, :, 2]) - points[:, 2]
        inside = (shares[..., 0] >= 0) & (shares[..., 1] >= 0) & (shares[..., 2] >= 0)
        hidden[facing] += weight[facing] * (inside & (distance > 0) & (distance < reach)).any(axis=0)
        total[facing] += weight[facing]
    return replace(mesh, colors=mesh.colors * (1 - strength * hidden / np.maximum(total, 1e-9))[:, None])
