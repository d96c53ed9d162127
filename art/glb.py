"""Writes a mesh as a binary glTF file of one primitive."""

import json
import struct
from pathlib import Path

import numpy as np

from mesh import Mesh

FLOAT, UNSIGNED_SHORT = 5126, 5123
VERTEX_BUFFER, INDEX_BUFFER = 34962, 34963
EMISSIVE_STRENGTH = "KHR_materials_emissive_strength"


def write_glb(path: Path, mesh: Mesh) -> None:
    # Simplifiers work best without stray vertices.
    used, indices = np.unique(mesh.faces.ravel(), return_inverse=True)
    attributes = [a[used].astype("<f4") for a in (mesh.positions, mesh.normals, np.clip(mesh.colors, 0, 1))]
    accessors: list[dict[str, object]] = [
        {"bufferView": i, "componentType": FLOAT, "count": len(used), "type": "VEC3"} for i in range(3)
    ]
    accessors[0] |= {"min": attributes[0].min(axis=0).tolist(), "max": attributes[0].max(axis=0).tolist()}
    accessors.append(
        {"bufferView": 3, "componentType": UNSIGNED_SHORT, "count": len(indices), "type": "SCALAR"}
    )

    binary, views = b"", []
    blocks = [(a.tobytes(), VERTEX_BUFFER) for a in attributes]
    for block, target in [*blocks, (indices.astype("<u2").tobytes(), INDEX_BUFFER)]:
        views.append({"buffer": 0, "byteOffset": len(binary), "byteLength": len(block), "target": target})
        binary += block + bytes(-len(block) % 4)

    material: dict[str, object] = {
        "name": path.stem,
        "doubleSided": mesh.double_sided,
        "pbrMetallicRoughness": {"metallicFactor": 0, "roughnessFactor": mesh.roughness},
    }
    primitive = {"attributes": {"POSITION": 0, "NORMAL": 1, "COLOR_0": 2}, "indices": 3, "material": 0}
    document: dict[str, object] = {
        "asset": {"version": "2.0", "generator": "Karst art/build.py"},
        "scene": 0,
        "scenes": [{"nodes": [0]}],
        "nodes": [{"name": path.stem, "mesh": 0}],
        "meshes": [{"primitives": [primitive]}],
        "materials": [material],
        "accessors": accessors,
        "bufferViews": views,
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
