"""Birch and bush: a lumpy welded crown, with leaf sprays that break up its outline."""

import numpy as np

from arrays import GOLDEN_ANGLE, UP, Floats, Rng, floats, mix, polar, smoothstep, unit, vec
from mesh import Mesh, face_normals, hull, merge, solid, sphere_points, tube
from occlusion import occluded


def crown(
    rng: Rng, clumps: Floats, radii: Floats, points: int, leaves: int, leaf: float, palette: Floats
) -> Mesh:
    """Shrink-wraps round clumps about their centre. `palette` is shade, green and gold."""
    centre = clumps.mean(axis=0)
    extent = np.abs(clumps - centre).max(axis=0) + radii.mean()
    tints = mix(palette[1], palette[2], rng.random(len(clumps)))

    def surface(directions: Floats) -> tuple[Floats, Floats, Floats]:
        rays, offsets = unit(directions * extent), clumps - centre
        along = rays @ offsets.T
        chord = radii**2 - (offsets**2).sum(axis=1) + along**2
        reach = np.where(chord > 0, along + np.sqrt(np.abs(chord)), 0)
        clump = reach.argmax(axis=1)
        spots = centre + rays * np.maximum(reach.max(axis=1), 0.4 * extent.min())[:, None]
        local, overall = unit(spots - clumps[clump]), unit((spots - centre) / extent**2)
        exposure = 0.2 + 0.45 * (local * overall).sum(axis=1) + 0.4 * local[:, 1] + 0.15 * overall[:, 1]
        return spots, unit(0.6 * local + 0.7 * overall + 0.5 * UP), mix(palette[0], tints[clump], exposure)

    directions = sphere_points(points)
    spots, normals, colors = surface(directions)
    core = occluded(solid(spots, hull(directions), colors), 0.5, extent[0])
    core.normals = normals
    core.colors *= rng.uniform(0.7, 1, (points, 1))
    parts = [core]
    # Spread evenly over the faces themselves, so that none floats and no patch is bald.
    areas = np.cumsum(np.linalg.norm(face_normals(spots, core.faces), axis=1))
    for face in core.faces[np.searchsorted(areas, (np.arange(leaves) + 0.5) / leaves * areas[-1])]:
        weights = rng.dirichlet((1, 1, 1))
        spot, normal, color = weights @ spots[face], unit(weights @ normals[face]), weights @ colors[face]
        # Sprays overlap like shingles and face outward, so one side each is enough.
        out = unit(normal - 0.35 * UP)
        facing = unit(out + rng.normal(0, 0.42, 3))
        across = unit(floats(np.cross(UP + rng.normal(0, 0.5, 3), facing)))
        hang = np.cross(across, facing)
        size, middle = leaf * rng.uniform(0.7, 1.3), spot + out * leaf * rng.uniform(0.12, 0.36)
        corners = middle + size * floats(
            [0.36 * across - 0.35 * hang, -0.36 * across - 0.2 * hang, 0.65 * hang + 0.15 * out]
        )
        spray = solid(corners, [(0, 1, 2)], color * rng.uniform(0.9, 1.2) * vec(0.85, 0.95, 1.25)[:, None])
        parts.append(spray)
    return merge(parts)


def birch(rng: Rng) -> Mesh:
    heights = vec(-0.6, 0.25, 0.6, 0.95, 1.05, 1.15, 1.6, 1.7, 1.8, 2.3, 2.4, 2.5, 3.2, 5)
    path = np.column_stack([0.13 * np.sin(heights * 1.1), heights, 0.07 * np.sin(heights * 0.8)])
    trunk = tube(path, np.interp(heights, (-0.6, 0.5, 5), (0.23, 0.16, 0.09)), 5, (0.62, 0.59, 0.52))
    bark = trunk.colors.reshape(-1, 5, 3)
    bark[:2] *= vec(0.16, 0.14, 0.12)
    for ring in (4, 7, 10):
        bark[ring] *= np.roll(vec(0.05, 0.05, 0.8, 0.1, 1), ring * 2)[:, None]
    bark[-1] *= 0.4
    limbs = [
        tube([path[k], path[k] + polar(a, 0.5, 0.6), path[k] + polar(a, 1, 1.9)], (0.07, 0.05, 0.03), 3, 0.45)
        for k, a in ((8, 1.0), (9, 3.3), (11, 5.2))
    ]
    clumps, radii = [vec(0, y, 0) for y in (4.7, 5.7, 6.8, 8.3)], [1.1, 1.2, 0.95, 0.55]
    for i, t in enumerate(np.linspace(0, 1, 22)):
        spread = np.interp(t, (0, 0.25, 0.6, 1), (1.2, 1.55, 1.25, 0.5)) * rng.uniform(0.8, 1.15)
        clumps.append(polar(i * GOLDEN_ANGLE, spread, 3.7 + 4.2 * t))
        radii.append(rng.uniform(0.62, 0.9) * (1 - 0.3 * t))
    palette = floats([(0.04, 0.08, 0.02), (0.11, 0.18, 0.03), (0.19, 0.21, 0.035)])
    return merge([crown(rng, floats(clumps), floats(radii), 170, 696, 0.5, palette), trunk, *limbs])


def bush(rng: Rng) -> Mesh:
    clumps = [vec(0, 0.66, 0)] + [polar(i * 1.26, 0.38, rng.uniform(0.12, 0.42)) for i in range(5)]
    palette = floats([(0.035, 0.07, 0.022), (0.07, 0.14, 0.03), (0.125, 0.17, 0.035)])
    mesh = crown(rng, floats(clumps), rng.uniform(0.38, 0.5, 6), 34, 136, 0.25, palette)
    mesh.colors *= 0.65 + 0.35 * smoothstep(0, 0.5, mesh.positions[:, 1:2])
    return mesh.moved((0, 0.12, 0))
