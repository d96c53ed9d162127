"""What the faces of blocks are painted with. All of it wraps round, so that faces join."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from arrays import Floats, Rng, floats
from burrow.colors import srgb

SIZE = 32
Y, X = floats(np.indices((SIZE, SIZE))) + 0.5
RADIUS = floats(np.hypot(X - SIZE / 2, Y - SIZE / 2))
# Pixels from the nearest edge of the face.
INSET = SIZE / 2 - np.maximum(abs(X - SIZE / 2), abs(Y - SIZE / 2))
DITHER = floats(np.tile([[-0.15, 0.1], [0.15, -0.1]], (SIZE // 2, SIZE // 2)))


def noise(rng: Rng, across: float, down: float | None = None) -> Floats:
    """With a deviation of 1, and features about so many pixels wide and high."""
    f = np.fft.fftfreq(SIZE)
    blur = np.exp(-((f * across) ** 2 + (f[:, None] * (down or across)) ** 2) * 2)
    field = np.fft.ifft2(np.fft.fft2(rng.normal(size=(SIZE, SIZE))) * blur).real
    return floats((field - field.mean()) / field.std())


def ramp(value: ArrayLike, colors: str, alpha: ArrayLike = 1.0) -> Floats:
    """Picks from a few colours, from dark at 0 to light at 1."""
    table = floats([srgb(name) for name in colors.split()])
    index = np.clip(np.round(floats(value) * (len(table) - 1) + DITHER), 0, len(table) - 1).astype(int)
    return np.dstack([table[index], np.broadcast_to(floats(alpha), (SIZE, SIZE))])


def over(under: Floats, where: ArrayLike, picture: Floats) -> Floats:
    return floats(np.where(np.asarray(where)[..., None], picture, under))


def relief(height: Floats) -> Floats:
    """How much each pixel faces a light at the top left."""
    return floats(np.roll(height, (-1, -1), (0, 1)) - np.roll(height, (1, 1), (0, 1)))


@dataclass
class Cells:
    gap: Floats
    """From the nearest border, in about half pixels."""
    distance: Floats
    """From the cell's middle."""
    shade: Floats
    """One number from -1 to 1 for each cell."""


def cells(rng: Rng, columns: int, rows: int, jitter: float = 0.3, squash: float = 1) -> Cells:
    """Stones laid in staggered rows."""
    grid = floats([(column + row % 2 / 2, row) for row in range(rows) for column in range(columns)])
    middles = (grid + 0.5 + rng.uniform(-jitter, jitter, grid.shape)) * SIZE / (columns, rows)
    tiled = np.concatenate([middles + SIZE * floats((x, y)) for x in (-1, 0, 1) for y in (-1, 0, 1)])
    distances = np.hypot(X[..., None] - tiled[:, 0], (Y[..., None] - tiled[:, 1]) * squash)
    nearest, second = np.moveaxis(np.sort(distances)[..., :2], -1, 0)
    shades = rng.permutation(np.linspace(-1, 1, len(grid)))
    return Cells(second - nearest, nearest, shades[distances.argmin(axis=-1) % len(grid)])


def cobbled(rng: Rng, stones: Cells, colors: str) -> Floats:
    height = np.minimum(stones.gap, 4) / 4
    value = 0.3 + 0.26 * height + 0.2 * relief(height) + 0.09 * stones.shade + 0.045 * noise(rng, 2.5)
    return ramp(value, colors)
