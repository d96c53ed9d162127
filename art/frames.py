"""Nine-slice frames with a 16 pixel border. Grain runs along each side, so that stretching never shows."""

import numpy as np

from arrays import Floats, Rng, floats, mix, smoothstep, vec
from picture import grid, reduced

X, Y = grid(64)
INK, BRASS = vec(0.1, 0.06, 0.04), vec(0.9, 0.72, 0.36)


def frame(rng: Rng, width: float, radius: float, wood: Floats, fill: Floats) -> Floats:
    x, y = np.abs(X) - 32 + radius, np.abs(Y) - 32 + radius
    depth = radius - np.hypot(np.maximum(x, 0), np.maximum(y, 0)) - np.minimum(np.maximum(x, y), 0)
    lit = np.where(np.abs(Y) > np.abs(X), np.sign(Y), -0.5 * np.sign(X))
    bevel = smoothstep(3.2, 2, depth) - smoothstep(width - 2.6, width - 1.6, depth)
    grain = np.interp(depth, np.arange(16), rng.uniform(0.88, 1.1, 16))
    rim = mix(INK, wood * (grain * (1 + 0.3 * bevel * lit))[..., None], (depth > 1.3) & (depth < width - 1))
    color = mix(rim, fill * (0.6 + 0.4 * smoothstep(width, 15, depth))[..., None], depth > width)
    return np.dstack([color, floats(depth > 0) * np.where(depth > width, 0.92, 1)])


def panel(rng: Rng) -> Floats:
    image = frame(rng, 9, 7, vec(0.5, 0.32, 0.17), vec(0.2, 0.15, 0.115))
    x, y = X - 25 * np.sign(X), Y - 25 * np.sign(Y)
    stud = mix(BRASS * (0.85 + 0.07 * (y - x))[..., None], INK, np.hypot(x, y) > 2.8)
    return reduced(mix(image, np.dstack([stud, np.ones_like(x)]), np.hypot(x, y) < 3.8))


def slot(rng: Rng) -> Floats:
    return reduced(frame(rng, 5.5, 9, vec(0.6, 0.46, 0.29), vec(0.27, 0.21, 0.16)))
