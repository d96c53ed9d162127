"""MagicaVoxel stamps: toadstools, roots, and things from the garden at an ant's scale."""

import struct
from collections.abc import Callable
from pathlib import Path

import numpy as np

from arrays import Floats, Ints, floats
from burrow.colors import srgb

# A stamp's colours, counted from 1. The game gives each number a kind of block.
PALETTE = {
    "stem": "#e0d4c4",
    "cap": "#30a0b0",
    "gills": "#90fff0",
    "bark": "#704a32",
    "china": "#f0f0f0",
    "willow": "#3058b8",
    "brass": "#d8a848",
    "glass": "#b8e4e4",
    "paint": "#d84838",
    "wood": "#e8c890",
    "lead": "#383840",
    "stalk": "#58a058",
    "pollen": "#ffc828",
    "foliage": "#30704a",
}
INK = {name: number for number, name in enumerate(PALETTE, 1)}


def space(width: int, height: int, depth: int) -> tuple[Ints, Floats, Floats, Floats]:
    """An empty stamp, and the x, y and z of its blocks from the middle of its floor."""
    x, y, z = floats(np.indices((width, height, depth)))
    return np.zeros((width, height, depth), dtype=np.int64), x - width // 2, y, z - depth // 2


def toadstool_of(height: int, radius: int) -> Ints:
    stamp, x, y, z = space(2 * radius + 3, height, 2 * radius + 3)
    thickness = radius // 2 + 1
    rim, out = height - thickness, np.hypot(x - 1, z)
    girth = 0.5 + radius / 9 + 1.1 * (y < 2)
    stamp[(np.hypot(x - (y > height * 0.4), z) < girth) & (y < rim)] = INK["stem"]
    dome = np.hypot(out / (radius + 0.45), (y - rim + 0.5) / thickness) < 1
    stamp[dome & (y >= rim - 1)] = INK["cap"]
    stamp[(y == rim - 1) & (out < radius - 0.6) & (out >= girth)] = 0
    stamp[(y == rim - 1) & (out < girth)] = INK["stem"]
    stamp[(y == rim) & (out < radius - 0.6)] = INK["gills"]
    return stamp


def toadstool() -> Ints:
    return toadstool_of(9, 3)


def great_toadstool() -> Ints:
    return toadstool_of(15, 6)


def root() -> Ints:
    """A taproot that twists down from the roof, and splits at the floor."""
    stamp, x, y, z = space(9, 26, 9)
    sway = 1.2 * np.minimum(y / 8, 1)
    out = np.hypot(x - sway * np.sin(y / 3.5), z - sway * np.cos(y / 3.5))
    stamp[(out < 2.2 + y / 14) & (np.sin(x + z + y * 0.8) > 0.75) & (y > 5)] = INK["foliage"]
    stamp[out < 1.2 + y / 14] = INK["bark"]
    stamp[(x * z == 0) & (abs(x + z) + y < 3.5)] = INK["bark"]
    return stamp


def teacup() -> Ints:
    stamp, x, y, z = space(21, 10, 15)
    out, bowl = np.hypot(x, z), 6.6 * np.sqrt(np.minimum((y + 1.2) / 7.5, 1))
    stamp[(np.hypot(np.hypot(x - 7, y - 5) - 2.4, z) < 0.75) & (out > bowl - 1)] = INK["china"]
    wall = (out < bowl) & ((out > bowl - 1.5) | (y < 2))
    stamp[wall] = INK["china"]
    stamp[wall & ((y == 7) | (y == 4))] = INK["willow"]
    stamp[wall & (y == 9)] = INK["brass"]
    return stamp


def jar() -> Ints:
    """It is chipped at the foot on two sides, so that one can walk in."""
    stamp, x, y, z = space(11, 11, 11)
    out, side = np.hypot(x, z), np.where(y > 7, 4.4, 5.4)
    stamp[(out < side) & ((out > side - 1.2) | ((y == 7) & (out > 3.4)))] = INK["glass"]
    stamp[(y == 10) & (out < 4.6) & ((x % 2 == 0) | (z % 2 == 0))] = INK["brass"]
    stamp[abs(z) + y < 3] = 0
    return stamp


def pencil() -> Ints:
    stamp, x, y, z = space(19, 3, 3)
    out = np.hypot(y - 1, z)
    stamp[(x > -6) & (out < 1.2)] = INK["paint"]
    stamp[(x > -6) & (y == 1) & (out > 0) & (x < 6)] = INK["pollen"]
    stamp[((x == -6) & (out < 1.2)) | ((x < -6) & (out == 0))] = INK["wood"]
    stamp[(x < -7) & (out == 0)] = INK["lead"]
    stamp[((x == 6) | (x == 7)) & (out < 1.2)] = INK["brass"]
    stamp[(x > 7) & (out < 1.2)] = INK["china"]
    return stamp


def daisy() -> Ints:
    stamp, x, y, z = space(15, 19, 15)
    out, angle = np.hypot(x, z), np.arctan2(z, x)
    stamp[(out == 0) & (y < 15)] = INK["stalk"]
    for way, start in (1, 3), (-1, 6):
        along = x * way
        stamp[(along > 0) & (abs(z) < 1.7 * np.sin(along * 0.52)) & (y == start + along // 2)] = INK["stalk"]
    petals = (out < 7.4) & ((np.cos(8 * angle) > -0.1) | (out < 3.5))
    stamp[petals & (y == 15 + out // 3)] = INK["china"]
    stamp[(out < 2.4) & (y == 16)] = INK["pollen"]
    return stamp


ALL: tuple[Callable[[], Ints], ...] = toadstool, great_toadstool, root, teacup, jar, pencil, daisy


def chunk(name: bytes, content: bytes, children: bytes = b"") -> bytes:
    return struct.pack("<4sII", name, len(content), len(children)) + content + children


def write_vox(path: Path, stamp: Ints) -> None:
    # In the file Z is up, and Y is ahead.
    turned = stamp[:, :, ::-1].swapaxes(1, 2)
    voxels = np.column_stack([np.argwhere(turned), turned[turned > 0]]).astype(np.uint8)
    colors = b"".join(bytes(round(255 * c) for c in (*srgb(color), 1)) for color in PALETTE.values())
    children = (
        chunk(b"SIZE", struct.pack("<3I", *turned.shape))
        + chunk(b"XYZI", struct.pack("<I", len(voxels)) + voxels.tobytes())
        + chunk(b"RGBA", colors.ljust(1024, b"\xff"))
    )
    path.write_bytes(b"VOX " + struct.pack("<I", 150) + chunk(b"MAIN", b"", children))
