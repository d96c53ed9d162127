"""The valley's icon atlas. Items are drawn from their own models, so that the two always match."""

from dataclasses import replace

import numpy as np

import items
from arrays import Floats, Rng, floats, mix, polar, smoothstep, unit, vec
from mesh import Mesh, face_normals
from picture import OVERSAMPLING, grid, reduced
from texture import srgb

CELL, REACH = 96, 41
X, Y = grid(CELL)
INK = vec(0.14, 0.08, 0.06)


def portrait(mesh: Mesh, tilt: float, lean: float, stout: float = 1.0, reach: float = REACH) -> Floats:
    """`stout` thickens an item that would be a hairline in a slot."""
    mesh = replace(mesh, positions=mesh.positions * vec(stout, 1, stout)).turned(0, tilt).turned(2, lean)
    low, high = mesh.positions.min(axis=0), mesh.positions.max(axis=0)
    points = (mesh.positions - (low + high) / 2) * 2 * reach / (high - low)[:2].max()
    light = 0.55 + 1.15 * np.maximum(mesh.normals @ unit(vec(-0.5, 0.6, 0.65)), 0)
    colors = mesh.colors * light[:, None]
    image, depth = np.zeros((*X.shape, 4)), np.full(X.shape, -np.inf)
    for face in mesh.faces[face_normals(points, mesh.faces)[:, 2] > 1e-6]:
        corners = points[face]
        pixels = (corners[:, :2] * vec(1, -1) + CELL / 2) * OVERSAMPLING
        (left, top), (right, bottom) = pixels.min(axis=0).astype(int), pixels.max(axis=0).astype(int) + 1
        box = np.s_[top:bottom, left:right]
        flat = np.column_stack([corners[:, :2], np.ones(3)])
        shares = np.dstack([X[box], Y[box], np.ones_like(X[box])]) @ np.linalg.inv(flat)
        z = shares @ corners[:, 2]
        shows = (shares >= 0).all(axis=2) & (z > depth[box])
        depth[box][shows] = z[shows]
        image[box][shows] = np.column_stack(
            [srgb(np.clip(shares[shows] @ colors[face], 0, 1)), z[shows] * 0 + 1]
        )
    return image


def layer(inside: Floats, color: Floats) -> Floats:
    return np.dstack([np.broadcast_to(color, (*X.shape, 3)), inside])


def over(*layers: Floats) -> Floats:
    """Lowest first. Each covers a point wholly or not at all."""
    image = layers[0]
    for top in layers[1:]:
        image = mix(image, top, top[..., 3])
    return image


def outlined(image: Floats) -> Floats:
    shifts = [polar(a, 3 * OVERSAMPLING)[::2].round().astype(int) for a in np.arange(24) * np.pi / 12]
    spread = np.max([np.roll(image[..., 3], tuple(shift), (0, 1)) for shift in shifts], axis=0)
    return reduced(over(layer(spread, INK), image))


def heart(full: bool) -> Floats:
    def shape(inset: float) -> Floats:
        across, up, radius = np.abs(X) - 17.5, Y - 13, 21.5 - inset
        point = (0.72 * across - 0.69 * up < radius) & (0.69 * across + 0.72 * up < 0) & (up < 0)
        return floats((np.hypot(across, up) < radius) | point)

    inside = shape(0)
    if not full:
        return over(layer(inside, vec(0.56, 0.43, 0.4)), layer(shape(3.5), vec(0.25, 0.17, 0.17)))
    red = mix((1, 0.3, 0.3), (0.68, 0.07, 0.16), smoothstep(5, 62, np.hypot(X + 14, Y - 18)))
    glint = np.hypot((X + Y - 1) / 13, (X - Y + 44) / 7) < 1
    return over(layer(inside, red), layer(floats(glint), vec(1, 0.86, 0.83)))


def fire(at: Floats, height: float) -> Floats:
    def tongue(x: float, foot: float, length: float, width: float, sway: float) -> Floats:
        v = np.clip(((Y - at[1]) / height - foot) / length, 0, 1)
        middle = x + sway * v * np.sin(5.5 * v)
        return floats(np.abs((X - at[0]) / height - middle) < width * 3.1 * np.sqrt(v) * (1 - v) ** 1.35)

    outer = [
        tongue(0, 0, 1, 0.32, 0.1),
        tongue(-0.18, 0.14, 0.56, 0.14, 0.08),
        tongue(0.19, 0.14, 0.62, 0.14, -0.08),
    ]
    red = mix((1, 0.46, 0.08), (0.92, 0.2, 0.08), (Y - at[1]) / height)
    return over(
        layer(np.max(outer, axis=0), red),
        layer(tongue(0, 0.04, 0.68, 0.22, 0.07), vec(1, 0.72, 0.14)),
        layer(tongue(0, 0.07, 0.38, 0.12, -0.03), vec(1, 0.96, 0.66)),
    )


def icons(rng: Rng) -> Floats:
    torch = np.roll(
        portrait(items.torch(rng), 0.1, -0.6, 1.7, 32), (9 * OVERSAMPLING, -6 * OVERSAMPLING), (0, 1)
    )
    staff = items.staff(rng).turned(1, -np.pi / 2)
    cells = [
        portrait(replace(staff, colors=staff.colors * 1.9), 0, -0.65, 2.1),
        over(torch, fire(vec(13, 7), 35)),
        portrait(items.apple(rng), 0.3, 0.1),
        portrait(items.firewood(rng), 0.7, -1.0),
        portrait(items.mushroom(rng), 0.1, -0.15, reach=38),
        heart(True),
        heart(False),
        fire(vec(0, -41), 83),
    ]
    return np.vstack([np.hstack([outlined(cell) for cell in row]) for row in (cells[:4], cells[4:])])
