"""Builds the level and exports it. This runs inside Blender."""

from pathlib import Path

import bpy
import numpy as np

from towers import bridges, court, east_tower, land, markers, plants, props, scene, west_tower


def build(texture_folder: str) -> None:
    scene.reset(Path(texture_folder))
    for module in (land, plants, court, bridges, west_tower, east_tower, props, markers):
        module.build()


def export(path: str) -> None:
    # Blender 3.4's exporter uses this alias, which NumPy 1.24 lacks.
    vars(np).setdefault("bool", bool)
    bpy.ops.export_scene.gltf(
        filepath=path,
        export_extras=True,
        export_cameras=True,
        export_lights=True,
        export_apply=True,
        export_tangents=True,
    )
