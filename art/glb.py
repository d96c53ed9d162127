"""Writes a mesh, with or without a skin and clips, as a binary glTF file of one primitive."""

import json
import struct
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arrays import floats
from mesh import Mesh
from rig import Clip, Figure, Skeleton, quaternions

Json = dict[str, Any]

COMPONENTS = {"float32": 5126, "uint16": 5123, "uint8": 5121}
SHAPES = {1: "SCALAR", 3: "VEC3", 4: "VEC4", 16: "MAT4"}
VERTEX_BUFFER, INDEX_BUFFER = 34962, 34963
EMISSIVE_STRENGTH = "KHR_materials_emissive_strength"
KEYS_PER_S, MOST_KEYS = 50, 40


@dataclass
class Buffer:
    binary: bytes = b""
    accessors: list[Json] = field(default_factory=list)
    views: list[Json] = field(default_factory=list)

    def add(self, values: NDArray[Any], kind: str, target: int | None = None, bounds: bool = False) -> int:
        """Returns the index of a new accessor."""
        rows = values.reshape(len(values), -1).astype(kind)
        accessor = {
            "bufferView": len(self.views),
            "componentType": COMPONENTS[rows.dtype.name],
            "count": len(rows),
            "type": SHAPES[rows.shape[1]],
        }
        if bounds:
            accessor |= {"min": rows.min(axis=0).tolist(), "max": rows.max(axis=0).tolist()}
        view = {"buffer": 0, "byteOffset": len(self.binary), "byteLength": rows.nbytes}
        self.views.append(view | ({"target": target} if target else {}))
        self.accessors.append(accessor)
        self.binary += rows.tobytes() + bytes(-rows.nbytes % 4)
        return len(self.accessors) - 1


def animation(buffer: Buffer, skeleton: Skeleton, clip: Clip) -> Json:
    """Every bone has a track, so that a clip laid over another replaces it wholly."""
    shares = np.linspace(0, 1, min(round(clip.seconds * KEYS_PER_S), MOST_KEYS) + 1)
    poses = [clip.pose(float(share)) for share in shares]
    times = buffer.add(shares * clip.seconds, "<f4", bounds=True)
    root = next(iter(skeleton.values()))
    tracks = [(1, "translation", floats([root.at + pose.shift for pose in poses]))]
    for node, name in enumerate(skeleton, 1):
        tracks.append((node, "rotation", quaternions(floats([pose.local(name) for pose in poses]))))
    return {
        "name": clip.name,
        "samplers": [{"input": times, "output": buffer.add(values, "<f4")} for _, _, values in tracks],
        "channels": [
            {"sampler": i, "target": {"node": node, "path": path}} for i, (node, path, _) in enumerate(tracks)
        ],
    }


def add_skeleton(document: Json, buffer: Buffer, figure: Figure) -> None:
    """The bones follow the mesh's node, root first."""
    bones = figure.skeleton
    for name, bone in bones.items():
        offset = bone.at - (bones[bone.parent].at if bone.parent else 0)
        children = [i for i, other in enumerate(bones.values(), 1) if other.parent == name]
        node = {"name": name, "translation": offset.round(5).tolist()}
        document["nodes"].append(node | ({"children": children} if children else {}))
    unbind = np.tile(np.eye(4), (len(bones), 1, 1))
    unbind[:, 3, :3] = [-bone.at for bone in bones.values()]
    joints = list(range(1, len(bones) + 1))
    document["skins"] = [{"joints": joints, "skeleton": 1, "inverseBindMatrices": buffer.add(unbind, "<f4")}]
    document["nodes"][0]["skin"] = 0
    document["scenes"][0]["nodes"].append(1)
    document["animations"] = [animation(buffer, bones, clip) for clip in figure.clips]


def write_glb(path: Path, model: Mesh | Figure) -> None:
    mesh = model.mesh if isinstance(model, Figure) else model
    # Simplifiers work best without stray vertices.
    used, indices = np.unique(mesh.faces.ravel(), return_inverse=True)
    buffer = Buffer()
    attributes = {
        "POSITION": buffer.add(mesh.positions[used], "<f4", VERTEX_BUFFER, bounds=True),
        "NORMAL": buffer.add(mesh.normals[used], "<f4", VERTEX_BUFFER),
        "COLOR_0": buffer.add(np.clip(mesh.colors[used], 0, 1), "<f4", VERTEX_BUFFER),
    }
    primitive = {"attributes": attributes, "indices": buffer.add(indices, "<u2", INDEX_BUFFER), "material": 0}
    material: Json = {
        "name": path.stem,
        "doubleSided": mesh.double_sided,
        "pbrMetallicRoughness": {"metallicFactor": 0, "roughnessFactor": mesh.roughness},
    }
    document: Json = {
        "asset": {"version": "2.0", "generator": "Karst art/build.py"},
        "scene": 0,
        "scenes": [{"nodes": [0]}],
        "nodes": [{"name": path.stem, "mesh": 0}],
        "meshes": [{"primitives": [primitive]}],
        "materials": [material],
    }
    if isinstance(model, Figure):
        joints = np.argsort(-model.weights[used], axis=1, kind="stable")[:, :4]
        weights = np.take_along_axis(model.weights[used], joints, axis=1)
        weights = np.round(255 * weights)
        # The format wants an exact sum, so the strongest takes up the rounding.
        weights[:, 0] += 255 - weights.sum(axis=1)
        attributes["JOINTS_0"] = buffer.add(joints * (weights > 0), "u1", VERTEX_BUFFER)
        attributes["WEIGHTS_0"] = buffer.add(weights, "u1", VERTEX_BUFFER)
        buffer.accessors[-1]["normalized"] = True
        add_skeleton(document, buffer, model)
    binary = buffer.binary
    document |= {
        "accessors": buffer.accessors,
        "bufferViews": buffer.views,
        "buffers": [{"byteLength": len(binary)}],
    }
    if mesh.emission:
        strength = max(mesh.emission)
        material["emissiveFactor"] = [channel / strength for channel in mesh.emission]
        material["extensions"] = {EMISSIVE_STRENGTH: {"emissiveStrength": strength}}
        document["extensionsUsed"] = [EMISSIVE_STRENGTH]

    text = json.dumps(document, separators=(",", ":")).encode()
    text += b" " * (-len(text) % 4)
    body = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(binary), b"BIN") + binary
    path.write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body)
