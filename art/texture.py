"""Seamless image tools, and the ground textures' file format."""

import io
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image

from arrays import Floats, Ints, Rng, floats, unit

OUTPUT_SIZE = 512
# Painted at twice the size, so that edges come out antialiased.
SIZE = 2 * OUTPUT_SIZE
MAX_BYTES = 240_000
ROWS, COLUMNS = np.indices((SIZE, SIZE), dtype=np.float64)


@dataclass
class Ground:
    color: Floats
    height: Floats
    """In painted pixels, so that its gradient is the slope."""
    albedo: Floats
    """The mean linear colour that `color` is scaled to."""


def frequencies(stretch: float = 1.0) -> Floats:
    f = np.fft.fftfreq(SIZE, 1 / SIZE)
    return floats(np.hypot(f[:, None], f[None, : SIZE // 2 + 1] * stretch))


def noise(rng: Rng, low: float, high: float, stretch: float = 1.0) -> Floats:
    """Unit fractal noise of `low` to `high` cycles a tile, drawn out along the rows by `stretch`."""
    f = np.maximum(frequencies(stretch), 1e-3)
    gain = np.exp(-((low / f) ** 4) - (f / high) ** 2) / f**1.3
    field = np.fft.irfft2(np.fft.rfft2(rng.normal(size=(SIZE, SIZE))) * gain)
    return floats(field / field.std())


def blur(field: Floats, pixels: float) -> Floats:
    gain = np.exp(-2 * (np.pi * pixels * frequencies() / SIZE) ** 2)
    return floats(np.fft.irfft2(np.fft.rfft2(field) * gain))


def cavity(height: Floats, pixels: float) -> Floats:
    """From -1 in hollows to 1 on crests."""
    relief = height - blur(height, pixels)
    return floats(np.tanh(relief / (2 * relief.std())))


def warp(field: Floats, down: Floats, across: Floats) -> Floats:
    y, x = ROWS + down, COLUMNS + across
    row, column = np.floor(y).astype(np.int64), np.floor(x).astype(np.int64)
    out = np.zeros_like(field)
    for i, wy in enumerate((1 - y % 1, y % 1)):
        for j, wx in enumerate((1 - x % 1, x % 1)):
            out += wy * wx * field[(row + i) % SIZE, (column + j) % SIZE]
    return out


def window(at: Floats, reach: float, angle: float) -> tuple[tuple[Ints, Ints], Floats, Floats]:
    """The wrapped pixels round a (row, column), and their coordinates along and across `angle`."""
    span = np.arange(-int(reach) - 1, int(reach) + 2, dtype=np.int64)
    rows, columns = span[:, None] + int(at[0]), span[None, :] + int(at[1])
    y, x = rows - at[0], columns - at[1]
    c, s = np.cos(angle), np.sin(angle)
    return (rows % SIZE, columns % SIZE), x * c + y * s, y * c - x * s


def shrink(image: Floats) -> Floats:
    return floats(image.reshape(OUTPUT_SIZE, 2, OUTPUT_SIZE, 2, -1).mean(axis=(1, 3)))


def srgb(color: Floats) -> Floats:
    return floats(np.where(color < 0.0031308, color * 12.92, 1.055 * color ** (1 / 2.4) - 0.055))


def write_jpeg(path: Path, values: Floats) -> None:
    image = Image.fromarray(np.round(np.clip(values, 0, 1) * 255).astype(np.uint8))
    for quality in range(94, 50, -2):
        data = io.BytesIO()
        image.save(data, "JPEG", quality=quality, subsampling=0)
        if data.tell() <= MAX_BYTES:
            path.write_bytes(data.getvalue())
            return
    raise ValueError(f"{path.name} does not fit in {MAX_BYTES} bytes")


def write_ground(folder: Path, name: str, ground: Ground) -> None:
    color = shrink(ground.color)
    color = np.clip(color * ground.albedo / color.mean(axis=(0, 1)), 0, 1)
    write_jpeg(folder / f"{name}_color.jpg", srgb(color))

    h = ground.height
    dx, dy = ((np.roll(h, -1, axis) - np.roll(h, 1, axis)) / 2 for axis in (1, 0))
    normal = unit(shrink(unit(np.dstack([-dx, -dy, np.ones_like(h)]))))
    level = np.tanh((h - h.mean()) / (2.2 * h.std()))
    write_jpeg(folder / f"{name}_relief.jpg", 0.5 + 0.5 * np.dstack([normal[..., :2], shrink(level)]))
