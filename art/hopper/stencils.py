"""Hard-edged shapes, for what is too big to draw a pixel at a time."""

import numpy as np
from numpy.typing import NDArray

from arrays import Ints

Mask = NDArray[np.bool_]


class Stencils:
    """Cuts shapes for a picture of one size. With `wraps`, what leaves by one side enters by the other."""

    def __init__(self, width: int, height: int, wraps: bool = False) -> None:
        self.width, self.height, self.wraps = width, height, wraps
        self.x: Ints = np.arange(width)[None, :]
        self.y: Ints = np.arange(height)[:, None]

    def nothing(self) -> Mask:
        return np.zeros((self.height, self.width), dtype=np.bool_)

    def right_of(self, x: float) -> NDArray[np.float64]:
        offset = self.x + 0.5 - x
        return (offset + self.width / 2) % self.width - self.width / 2 if self.wraps else offset

    def oval(self, x: float, y: float, across: float, down: float | None = None) -> Mask:
        return np.hypot(self.right_of(x) / across, (self.y + 0.5 - y) / (down or across)) <= 1

    def box(self, x: float, y: float, width: float, height: float, radius: float = 0) -> Mask:
        out_x = np.maximum(np.abs(self.right_of(x + width / 2)) - width / 2 + radius, 0)
        out_y = np.maximum(np.abs(self.y + 0.5 - y - height / 2) - height / 2 + radius, 0)
        return np.hypot(out_x, out_y) <= radius

    def stroke(self, start: tuple[float, float], end: tuple[float, float], radius: float) -> Mask:
        x, y = self.right_of(start[0]), self.y + 0.5 - start[1]
        dx, dy = end[0] - start[0], end[1] - start[1]
        along = np.clip((x * dx + y * dy) / (dx * dx + dy * dy), 0, 1)
        return np.asarray(np.hypot(x - along * dx, y - along * dy) <= radius)


def moved(mask: Mask, x: int, y: int) -> Mask:
    reach = max(abs(x), abs(y))
    rows, columns = mask.shape
    return np.pad(mask, reach)[reach - y : reach - y + rows, reach - x : reach - x + columns]


def grown(mask: Mask) -> Mask:
    return mask | moved(mask, 1, 0) | moved(mask, -1, 0) | moved(mask, 0, 1) | moved(mask, 0, -1)


def rim(mask: Mask, x: int, y: int) -> Mask:
    """The edge of a shape that faces (x, y), and is that thick."""
    return mask & ~moved(mask, -x, -y)
