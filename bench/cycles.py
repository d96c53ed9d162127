"""The Cycles side of bake.py. It runs inside Blender, and writes what it measures as JSON."""

import json
import math
import sys
import time
from pathlib import Path
from typing import Any

import bmesh
import bpy
import numpy as np
from mathutils import Vector
from numpy.typing import NDArray

Triple = tuple[float, float, float]
Pixels = NDArray[np.float32]


def paint(color: Triple, glow: float = 0.0) -> Any:
    material = bpy.data.materials.new("paint")
    material.use_nodes = True
    inputs = material.node_tree.nodes["Principled BSDF"].inputs
    inputs["Base Color"].default_value = (*color, 1)
    inputs["Emission"].default_value = (1, 0.9, 0.8, 1) if glow else (0, 0, 0, 1)
    inputs["Emission Strength"].default_value = glow
    return material


def box(low: Triple, high: Triple, material: Any) -> None:
    bpy.ops.mesh.primitive_cube_add(size=1, location=(Vector(low) + Vector(high)) / 2)
    bpy.context.object.scale = Vector(high) - Vector(low)
    bpy.context.object.data.materials.append(material)


def build_gallery(path: str) -> None:
    """Three rooms in a row with doors, pillars and statues, under six lamps and a glowing panel."""
    white, red, green = paint((0.7, 0.7, 0.7)), paint((0.7, 0.1, 0.1)), paint((0.1, 0.6, 0.2))
    box((-12, -4, 0), (12, 4, 4), white)
    shell = bmesh.new()
    shell.from_mesh(bpy.context.object.data)
    bmesh.ops.reverse_faces(shell, faces=shell.faces)
    shell.to_mesh(bpy.context.object.data)
    for x, material in ((-4, red), (4, green)):
        box((x - 0.1, -4.1, -0.1), (x + 0.1, -0.8, 4.1), material)
        box((x - 0.1, 0.8, -0.1), (x + 0.1, 4.1, 4.1), material)
    box((-1, -1, 3.7), (1, 1, 3.75), paint((0.7, 0.7, 0.7), 4))
    for x in (-10, -6, -2, 2, 6, 10):
        for y in (-2.5, 2.5):
            bpy.ops.mesh.primitive_cylinder_add(radius=0.25, depth=4.2, location=(x, y, 2))
            bpy.context.object.data.materials.append(white)
        bpy.ops.mesh.primitive_uv_sphere_add(segments=64, ring_count=32, radius=0.6, location=(x, 1, 0.7))
        bpy.ops.object.shade_smooth()
        bpy.context.object.data.materials.append(white)
        bpy.ops.object.light_add(type="POINT", radius=0, location=(x, -1, 3))
        bpy.context.object.data.energy = 100
    vars(np).setdefault("bool", bool)
    # In watts for a steradian over pi, the lamps are as strong against the panel in both bakers.
    for light in bpy.data.lights:
        light.energy /= 4 * math.pi
    bpy.ops.export_scene.gltf(filepath=path, export_lights=True, convert_lighting_mode="RAW")
    for light in bpy.data.lights:
        light.energy *= 4 * math.pi


def join_and_unwrap() -> None:
    bpy.ops.object.select_by_type(type="MESH")
    bpy.context.view_layer.objects.active = bpy.context.selected_objects[0]
    bpy.ops.object.transform_apply()
    if len(bpy.context.selected_objects) > 1:
        bpy.ops.object.join()
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.mesh.select_all(action="SELECT")
    # The Cornell box has two faces twice, which would shade each other.
    bpy.ops.mesh.remove_doubles()
    bpy.ops.uv.smart_project(island_margin=0.004)
    bpy.ops.object.mode_set(mode="OBJECT")


def make_matt(material: Any, image: Any) -> None:
    """As Karst takes it, which is also the cheapest for Cycles."""
    nodes, links = material.node_tree.nodes, material.node_tree.links
    inputs = nodes["Principled BSDF"].inputs
    matt, glow, both = (nodes.new(f"ShaderNode{name}") for name in ("BsdfDiffuse", "Emission", "AddShader"))
    matt.inputs["Color"].default_value = inputs["Base Color"].default_value
    glow.inputs["Color"].default_value = inputs["Emission"].default_value
    glow.inputs["Strength"].default_value = inputs["Emission Strength"].default_value
    links.new(matt.outputs[0], both.inputs[0])
    links.new(glow.outputs[0], both.inputs[1])
    links.new(both.outputs[0], nodes["Material Output"].inputs["Surface"])
    nodes.active = nodes.new("ShaderNodeTexImage")
    nodes.active.image = image


def bake(image: Any, samples: int, seed: int) -> tuple[Pixels, float]:
    cycles = bpy.context.scene.cycles
    cycles.samples, cycles.seed = samples, seed
    started = time.perf_counter()
    bpy.ops.object.bake(type="DIFFUSE", pass_filter={"DIRECT", "INDIRECT"}, margin=0)
    seconds = time.perf_counter() - started
    return np.array(image.pixels[:], np.float32).reshape(*image.size, 4)[..., :3], seconds


def error(own: Pixels, reference: Pixels) -> float:
    """As examples/difference.rs in karst-bake has it."""
    is_lit = reference.sum(axis=2) > 0
    levels, wanted = own.sum(axis=2)[is_lit], reference.sum(axis=2)[is_lit]
    return float(np.sqrt(np.mean(((levels - wanted) / (wanted + 0.05 * np.median(wanted))) ** 2)))


def lux_at(gauge: list[float]) -> list[float]:
    """On a speck that is laid over a surface, since one texel of the level would still be noisy."""
    point, normal = (Vector((x, -z, y)) for x, y, z in (gauge[:3], gauge[3:]))
    bpy.ops.mesh.primitive_plane_add(size=0.01, location=point + normal * 0.002)
    speck, image = bpy.context.object, bpy.data.images.new("speck", 16, 16, float_buffer=True)
    speck.rotation_euler, speck.visible_diffuse = normal.to_track_quat("Z").to_euler(), False
    speck.data.materials.append(paint((0.7, 0.7, 0.7)))
    make_matt(speck.data.materials[0], image)
    lux = math.pi * bake(image, 4096, 3)[0].mean(axis=(0, 1))
    bpy.data.objects.remove(speck)
    return [float(own) for own in lux]


def main() -> None:
    job = json.loads(sys.argv[-1])
    bpy.ops.wm.read_factory_settings(use_empty=True)
    if job["level"].endswith(".obj"):
        bpy.ops.wm.obj_import(filepath=job["level"])
    else:
        build_gallery(job["level"])
    join_and_unwrap()
    scene = bpy.context.scene
    image = bpy.data.images.new("lightmap", job["side"], job["side"], float_buffer=True)
    for material in bpy.data.materials:
        make_matt(material, image)
    scene.render.engine, scene.render.threads_mode, scene.render.threads = "CYCLES", "FIXED", job["threads"]
    scene.cycles.use_denoising = scene.cycles.use_adaptive_sampling = False
    scene.cycles.max_bounces = scene.cycles.diffuse_bounces = 64
    scene.cycles.sample_clamp_indirect = scene.cycles.light_sampling_threshold = 0
    reference, _ = bake(image, job["reference_samples"], 1)
    pixels, seconds = bake(image, job["samples"], 2)
    result = {
        "seconds": seconds,
        "error": error(pixels, reference),
        "texels": int((reference.sum(axis=2) > 0).sum()),
        "lux": [lux_at(gauge) for gauge in job["points"]],
    }
    Path(job["result"]).write_text(json.dumps(result))


main()
