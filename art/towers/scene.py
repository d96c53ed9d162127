"""Turns meshes, materials and markers into Blender's objects."""

from functools import cache
from math import pi, radians
from pathlib import Path

import bmesh
import bpy
from mathutils import Matrix, Vector

from towers.geometry import Mesh, Point, Span
from towers.materials import Color, Material

Property = str | float | bool
# The exporter's own factor.
LUMENS_PER_WATT = 683


def reset(texture_folder: Path) -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    for path in sorted(texture_folder.iterdir()):
        bpy.data.images.load(str(path))


@cache
def shader(material: Material) -> bpy.types.Material:
    made = bpy.data.materials.new(material.name)
    made.use_nodes, made.use_backface_culling = True, not material.is_sheet
    nodes, link = made.node_tree.nodes, made.node_tree.links.new
    inputs = nodes["Principled BSDF"].inputs
    inputs["Base Color"].default_value = (*material.color, 1)
    inputs["Roughness"].default_value = material.roughness
    inputs["Metallic"].default_value = material.metallic
    if material.glow_nits:
        inputs["Base Color"].default_value = (0, 0, 0, 1)
        inputs["Emission"].default_value = (*material.color, 1)
        inputs["Emission Strength"].default_value = material.glow_nits
    if material.texture:
        image, tint = nodes.new("ShaderNodeTexImage"), nodes.new("ShaderNodeMix")
        image.image = bpy.data.images[material.texture]
        tint.data_type, tint.blend_type = "RGBA", "MULTIPLY"
        # The node has sockets of the same names for each type of data, so these go by number.
        tint.inputs[0].default_value, tint.inputs[7].default_value = 1, (*material.color, 1)
        link(image.outputs["Color"], tint.inputs[6])
        link(tint.outputs[2], inputs["Base Color"])
        if material.texture.endswith(".png"):
            made.blend_method, made.alpha_threshold = "CLIP", 0.45
            link(image.outputs["Alpha"], inputs["Alpha"])
        if material.has_relief:
            relief, normal_map = nodes.new("ShaderNodeTexImage"), nodes.new("ShaderNodeNormalMap")
            relief.image = bpy.data.images[material.texture.replace(".", "_normal.")]
            relief.image.colorspace_settings.name = "Non-Color"
            link(relief.outputs["Color"], normal_map.inputs["Color"])
            link(normal_map.outputs["Normal"], inputs["Normal"])
    return made


def mesh_data(name: str, mesh: Mesh) -> bpy.types.Mesh:
    """Welds the faces, and cuts those with over four corners into triangles, which tangents need."""
    numbers: dict[tuple[float, ...], int] = {}
    polygons = [
        [numbers.setdefault(point.to_tuple(4), len(numbers)) for point in face.points] for face in mesh.faces
    ]
    data = bpy.data.meshes.new(name)
    data.from_pydata(list(numbers), [], polygons)
    materials = list(dict.fromkeys(face.material for face in mesh.faces))
    for material in materials:
        data.materials.append(shader(material))
    for polygon, face in zip(data.polygons, mesh.faces, strict=True):
        polygon.material_index, polygon.use_smooth = materials.index(face.material), face.is_smooth
    data.use_auto_smooth, data.auto_smooth_angle = True, radians(50)
    if any(material.texture for material in materials):
        data.uv_layers.new().data.foreach_set("uv", [x for face in mesh.faces for uv in face.uvs for x in uv])
    if any(face.tints for face in mesh.faces):
        tints = [tint for face in mesh.faces for tint in face.tints or [(1, 1, 1)] * len(face.points)]
        colors = data.color_attributes.new("tint", "BYTE_COLOR", "CORNER")
        colors.data.foreach_set("color", [x for tint in tints for x in (*tint, 1)])
    if any(face.normals for face in mesh.faces):
        data.normals_split_custom_set([normal for face in mesh.faces for normal in face.normals or ()])
    if any(len(polygon) > 4 for polygon in polygons):
        triangulate(data)
    return data


def triangulate(data: bpy.types.Mesh) -> None:
    editable = bmesh.new()
    editable.from_mesh(data)
    bmesh.ops.triangulate(editable, faces=[face for face in editable.faces if len(face.verts) > 4])
    editable.to_mesh(data)
    editable.free()


def add(
    name: str, data: bpy.types.ID | None, frame: Matrix | None = None, /, **properties: Property
) -> bpy.types.Object:
    """Makes an object. Its custom properties become the node's extras."""
    made = bpy.data.objects.new(name, data)
    bpy.context.scene.collection.objects.link(made)
    made.matrix_basis = frame or Matrix()
    for key, value in properties.items():
        made[key] = value
    return made


def add_mesh(
    name: str, mesh: Mesh, frame: Matrix | None = None, /, **properties: Property
) -> bpy.types.Object:
    return add(name, mesh_data(name, mesh), frame, **properties)


def add_cube_empty(
    name: str, where: Mesh, x: Span, y: Span, z: Span, /, **properties: Property
) -> bpy.types.Object:
    low, high = (Vector(corner) for corner in zip(x, y, z, strict=True))
    frame = where.frame @ Matrix.LocRotScale((low + high) / 2, None, (high - low) / 2)
    made = add(name, None, frame, **properties)
    made.empty_display_type = "CUBE"
    return made


def add_lamp(
    name: str, at: Point, candela: float, color: Color, /, **properties: Property
) -> bpy.types.Object:
    light = bpy.data.lights.new(name, "POINT")
    light.energy, light.color = candela * 4 * pi / LUMENS_PER_WATT, color
    return add(name, light, Matrix.Translation(at), **properties)


def aimed(at: Point, target: Point) -> Matrix:
    """The frame of a camera or a light."""
    return Matrix.LocRotScale(Vector(at), (Vector(target) - Vector(at)).to_track_quat("-Z", "Y"), None)
