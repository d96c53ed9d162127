"""Array types and the small maths that textures and models share."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Rng = np.random.Generator


def floats(values: ArrayLike) -> Floats:
    return np.array(values, dtype=np.float64)


def vec(*values: float) -> Floats:
    return floats(values)


def unit(v: Floats) -> Floats:
    return floats(v / np.maximum(np.linalg.norm(v, axis=-1, keepdims=True), 1e-12))


def smoothstep(low: float, high: float, x: ArrayLike) -> Floats:
    t = np.clip((floats(x) - low) / (high - low), 0, 1)
    return floats(t * t * (3 - 2 * t))


def mix(a: ArrayLike, b: ArrayLike, t: ArrayLike) -> Floats:
    """Blends colours or points; `t` has one axis fewer than they do."""
    weight = np.clip(floats(t), 0, 1)[..., None]
    return floats(floats(a) * (1 - weight) + floats(b) * weight)


def polar(angle: float, radius: float, y: float = 0.0) -> Floats:
    """Angles run anticlockwise seen from above, starting at +Z."""
    return vec(np.sin(angle) * radius, y, np.cos(angle) * radius)


UP = vec(0, 1, 0)
GOLDEN_ANGLE = 2.399963
