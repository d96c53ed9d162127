"""The playground's floor and wall tiles, and its paint splat."""

import numpy as np

from arrays import Floats, Rng, floats, mix, smoothstep
from picture import grid, reduced
from texture import COLUMNS, ROWS, SIZE, noise

X, Y = grid(256)
COURSES, BRICKS_ACROSS = 8, 4


def floor(_: Rng) -> Floats:
    def lines(spacing: float, width: float) -> Floats:
        x, y = (np.abs((v + 128 + spacing / 2) % spacing - spacing / 2) for v in (X, Y))
        return floats(np.minimum(x, y) < width / 2)

    color = mix((0.76, 0.775, 0.79), (0.715, 0.735, 0.76), X * Y > 0)
    color = mix(color, (0.85, 0.86, 0.87), np.maximum(0.4 * lines(32, 2), 0.8 * lines(128, 2)))
    color = mix(color, (0.55, 0.59, 0.65), lines(256, 4))
    color = mix(color, (0.55, 0.59, 0.65), lines(128, 2) * (np.maximum(np.abs(X), np.abs(Y)) < 8))
    return reduced(0.92 * color)


def wall() -> tuple[Floats, Floats]:
    """Colour and height. It has a seed of its own, because the two files must agree."""
    rng = np.random.default_rng(7)
    tall, wide = SIZE / COURSES, SIZE / BRICKS_ACROSS
    course = (ROWS // tall).astype(np.int64)
    along = (COLUMNS + course % 2 * wide / 2) % SIZE
    brick = course, (along // wide).astype(np.int64)
    x, y = np.abs(along % wide - wide / 2) - wide / 2 + 20, np.abs(ROWS % tall - tall / 2) - tall / 2 + 20
    inside = 14 - np.hypot(np.maximum(x, 0), np.maximum(y, 0)) + 1.2 * noise(rng, 12, 70)
    hue, tone, proud = (rng.random((COURSES, BRICKS_ACROSS))[brick] for _ in range(3))
    grain = noise(rng, 20, 160)
    clay = mix((0.64, 0.29, 0.21), (0.76, 0.43, 0.28), hue)
    clay *= (0.84 + 0.14 * tone + 0.022 * grain + 0.08 * smoothstep(0, 12, inside))[..., None]
    mortar = floats((0.72, 0.68, 0.61)) * (1 + 0.025 * grain - 0.16 * smoothstep(-5, 0, inside))[..., None]
    height = 0.12 + smoothstep(-3, 11, inside) * (0.68 + 0.16 * proud)
    return reduced(mix(mortar, clay, smoothstep(-1, 1, inside))), reduced(height)


def bricks(_: Rng) -> Floats:
    return wall()[0]


def bricks_height(_: Rng) -> Floats:
    return wall()[1]


def splat(rng: Rng) -> Floats:
    """Drops that run together. It is white even where clear, so that filtering leaves no dark fringe."""
    drops = [(0.0, 0.0, 50.0)]
    for i in range(11):
        angle, reach, tip = (
            (i + rng.uniform(-0.3, 0.3)) * 2 * np.pi / 11,
            rng.uniform(58, 104),
            rng.uniform(6, 11),
        )
        drops += [
            (angle, reach * t, tip * np.interp(t, (0.4, 0.8, 1), (1.3, 0.45, 1)))
            for t in np.linspace(0.4, 1, 16)
        ]
        drops.append((angle + rng.uniform(0.2, 0.36), rng.uniform(84, 116), rng.uniform(2, 6)))
    field = sum(np.exp((size - np.hypot(X - r * np.cos(a), Y - r * np.sin(a))) / 2.5) for a, r, size in drops)
    alpha = reduced(floats(floats(field) > 1))
    return np.dstack([np.ones((256, 256, 3)), alpha])
