"""Small pictures, as rows of sRGB values from 0 to 1, and their file format."""

from pathlib import Path

import numpy as np
from PIL import Image

from arrays import Floats, floats

# Pictures are painted at this many times their size, so that edges come out antialiased.
OVERSAMPLING = 4


def grid(size: int) -> tuple[Floats, Floats]:
    """The x and y of each painted point, in the finished picture's pixels from its middle. Y is up."""
    rows, columns = (np.indices((size * OVERSAMPLING,) * 2) + 0.5) / OVERSAMPLING - size / 2
    return columns, -rows


def reduced(image: Floats) -> Floats:
    height, width = (side // OVERSAMPLING for side in image.shape[:2])
    return floats(image.reshape(height, OVERSAMPLING, width, OVERSAMPLING, -1).mean(axis=(1, 3)))


def write_png(path: Path, image: Floats) -> None:
    """Takes one channel for grey, three for colour, or four with alpha."""
    Image.fromarray(np.round(np.clip(image.squeeze(), 0, 1) * 255).astype(np.uint8)).save(path, optimize=True)
