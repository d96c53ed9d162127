"""Writes the textures, for Blender to pack into the level."""

from pathlib import Path

import numpy as np
from PIL import Image

from arrays import Floats, unit
from build import seeded
from ground import grass
from texture import shrink, srgb
from towers.figured import autumn_leaves, banners, blue_rug, leading, leaves, red_rug
from towers.tiling import cobbles, marble, planks, plaster, slates, stone, timber


def save(path: Path, values: Floats) -> None:
    image = Image.fromarray(np.round(np.clip(values, 0, 1) * 255).astype(np.uint8))
    image.save(path, quality=85, subsampling=0, optimize=True)


def normals(height: Floats) -> Floats:
    """Green points up the image, as glTF has it."""
    across, down = ((np.roll(height, -1, axis) - np.roll(height, 1, axis)) / 2 for axis in (1, 0))
    return 0.5 + 0.5 * unit(shrink(unit(np.dstack([-across, down, np.ones_like(height)]))))


def write_all(folder: Path) -> None:
    for paint in (stone, plaster, cobbles, timber, planks, slates, marble, grass):
        name = paint.__name__
        surface = paint(seeded(name))
        color = shrink(surface.color)
        save(folder / f"{name}.jpg", srgb(color * surface.albedo / color.mean(axis=(0, 1))))
        save(folder / f"{name}_normal.jpg", normals(surface.height))
    for draw in (red_rug, blue_rug, banners, leaves, autumn_leaves, leading):
        picture = shrink(draw(seeded(draw.__name__)))
        picture[..., :3] = srgb(picture[..., :3])
        save(folder / f"{draw.__name__}.{'png' if picture.shape[2] == 4 else 'jpg'}", picture)
