"""The textures that are pictures: cloth, leaves and leading. They are linear, with alpha if cut out."""

import numpy as np

from arrays import Floats, Rng, floats, mix, smoothstep, vec
from texture import COLUMNS, ROWS, SIZE, noise, window

# From -1 to 1, with Y up.
X, Y = 2 * (COLUMNS + 0.5) / SIZE - 1, 1 - 2 * (ROWS + 0.5) / SIZE
GOLD, CREAM = (0.75, 0.45, 0.09), (0.75, 0.66, 0.48)
RED, BLUE = (0.62, 0.03, 0.025), (0.03, 0.13, 0.55)


def between(low: float, high: float, value: Floats) -> Floats:
    return floats((value > low) & (value < high))


def diamonds(count: int) -> Floats:
    """0 in the middle of each, and 1 at the corners between them."""
    return floats(np.abs(X * count / 2 % 1 - 0.5) + np.abs(Y * count / 2 % 1 - 0.5))


def rug(rng: Rng, field: tuple[float, ...], border: tuple[float, ...]) -> Floats:
    edge, angle = np.maximum(np.abs(X), np.abs(Y)), np.arctan2(Y, X)
    rose = np.hypot(X, Y) / (1 + 0.14 * np.abs(np.cos(4 * angle)))
    color = mix(field, 0.6 * floats(field), between(0.44, 0.56, diamonds(14)))
    color = mix(color, GOLD, diamonds(14) < 0.09)
    for radius, thread in ((0.33, GOLD), (0.315, border), (0.24, CREAM), (0.225, field), (0.08, GOLD)):
        color = mix(color, thread, rose < radius)
    color = mix(color, mix(border, CREAM, between(0.17, 0.29, diamonds(14))), between(0.85, 1, edge))
    color = mix(color, GOLD, between(0.835, 0.86, edge) + between(0.985, 1, edge))
    return floats(color * (1 + 0.05 * noise(rng, 60, 300))[..., None])


def red_rug(rng: Rng) -> Floats:
    return rug(rng, RED, (0.03, 0.04, 0.14))


def blue_rug(rng: Rng) -> Floats:
    return rug(rng, BLUE, (0.02, 0.2, 0.22))


def banners(_: Rng) -> Floats:
    """A red and a blue one, side by side. They hang three times as long as wide."""
    x, y = np.abs(np.abs(X) - 0.5) * 2, 3 * Y
    inside = np.minimum(1 - x, 0.75 * (y + 2.2 + 0.8 * x))
    tower = (x < 0.36 + 0.12 * smoothstep(-0.5, -1.1, y)) * between(-1.1, 0.5, y)
    top = (x < 0.52) * between(0.45, 1, y) * (1 - between(0.11, 0.3, x) * (y > 0.78))
    holes = (np.hypot(x, np.maximum(y + 0.72, 0)) < 0.16) + (x < 0.05) * between(-0.15, 0.22, y)
    star = np.sqrt(x) + np.sqrt(np.abs(y - 1.7)) < 0.72
    gilt = np.minimum(tower + top, 1) * (1 - holes) + star + between(0.1, 0.19, inside)
    return np.dstack([mix(mix(RED, BLUE, X > 0), GOLD, gilt), inside > 0])


def spray(rng: Rng, dark: Floats, light: Floats) -> Floats:
    """A bunch of leaves. It has their colour even where clear, so that filtering leaves no dark fringe."""
    image = np.tile(np.append(0.45 * (dark + light), 0), (SIZE, SIZE, 1))
    for i in range(230):
        angle, reach, length = rng.uniform(0, 7), 430 * np.sqrt(rng.random()), rng.uniform(48, 70)
        at = SIZE / 2 + reach * vec(np.sin(angle), np.cos(angle))
        where, u, v = window(at, length, angle + rng.normal(0, 0.6))
        is_leaf = np.abs(v) < 0.48 * length * (1 - (u / length) ** 2)
        color = mix(dark, light, rng.random()) * (0.6 + i / 400)
        leaf = np.dstack([mix(color, 0.8 * color, v > 0), np.ones_like(u)])
        image[where] = np.where(is_leaf[..., None], leaf, image[where])
    return image


def leaves(rng: Rng) -> Floats:
    return spray(rng, vec(0.1, 0.22, 0.04), vec(0.23, 0.33, 0.055))


def autumn_leaves(rng: Rng) -> Floats:
    return spray(rng, vec(0.5, 0.17, 0.025), vec(0.62, 0.4, 0.05))


def leading(_: Rng) -> Floats:
    """The lattice of a window. It tiles."""
    return np.dstack([np.full((SIZE, SIZE, 3), 0.035), between(0.455, 0.545, diamonds(2))])
