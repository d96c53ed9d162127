"""Builds glTF files, which begin as one triangle on one node."""

import json
import struct
from collections.abc import Sequence
from typing import Any

from limits.case import Files, Sparse

FLOAT, U8, U16, U32 = 5126, 5121, 5123, 5125
WIDTHS = {"SCALAR": 1, "VEC3": 3, "VEC4": 4}
Json = dict[str, Any]


class Gltf:
    def __init__(self) -> None:
        self.beside: dict[str, bytes | Sparse] = {}
        self.json: Json = {"asset": {"version": "2.0"}, "buffers": [], "bufferViews": [], "accessors": []}
        self.triangle = self.strip(3)
        self.json |= {"meshes": [{"primitives": [self.triangle]}], "nodes": [{"mesh": 0}]}

    def add(self, kind: str, item: Json) -> int:
        self.json.setdefault(kind, []).append(item)
        return len(self.json[kind]) - 1

    def accessor(self, kind: str, count: int, data: bytes | Sparse | None, component: int = FLOAT) -> int:
        own: Json = {"type": kind, "count": count, "componentType": component}
        if data is not None:
            name, size = f"{len(self.beside)}.bin", data.size if isinstance(data, Sparse) else len(data)
            self.beside[name] = data
            buffer = self.add("buffers", {"uri": name, "byteLength": size})
            own["bufferView"] = self.add("bufferViews", {"buffer": buffer, "byteLength": size})
        return self.add("accessors", own)

    def zeros(self, kind: str, count: int, component: int = FLOAT) -> int:
        size = count * WIDTHS[kind] * (1 if component == U8 else 4)
        return self.accessor(kind, count, Sparse(size), component)

    def points(self, points: Sequence[tuple[float, float, float]]) -> int:
        return self.accessor("VEC3", len(points), b"".join(struct.pack("<3f", *own) for own in points))

    def indices(self, indices: Sequence[int]) -> int:
        return self.accessor("SCALAR", len(indices), struct.pack(f"<{len(indices)}I", *indices), U32)

    def strip(self, vertices: int) -> Json:
        """A primitive with two triangles fewer than it has vertices."""
        places = self.points([(own // 2, 1 - own % 2, 0) for own in range(vertices)])
        return {"attributes": {"POSITION": places, "NORMAL": self.points([(0, 0, 1)] * vertices)}, "mode": 5}

    def show(self, *primitives: Json) -> "Gltf":
        self.json["meshes"] = [{"primitives": primitives}]
        return self

    def copies(self, count: int) -> "Gltf":
        attributes = {"TRANSLATION": self.zeros("VEC3", count)}
        self.json["nodes"][0]["extensions"] = {"EXT_mesh_gpu_instancing": {"attributes": attributes}}
        return self

    def animate(self, keys: int = 1, values: int | None = None) -> "Gltf":
        sampler = {"input": self.zeros("SCALAR", keys), "output": self.zeros("VEC3", values or keys)}
        channel = {"sampler": 0, "target": {"node": 0, "path": "translation"}}
        self.add("animations", {"samplers": [sampler], "channels": [channel]})
        return self

    def light(self, **fields: float) -> "Gltf":
        self.json["extensions"] = {"KHR_lights_punctual": {"lights": [{"type": "point", **fields}]}}
        self.add("nodes", {"translation": [0, 0, 1], "extensions": {"KHR_lights_punctual": {"light": 0}}})
        return self

    def files(self, name: str = "m.gltf") -> Files:
        return {name: json.dumps(self.json, separators=(",", ":")), **self.beside}


def with_materials(count: int, shade: float = 1) -> Gltf:
    own = Gltf()
    colors = ([number / count, shade, 1, 1] for number in range(count))
    own.json["materials"] = [{"pbrMetallicRoughness": {"baseColorFactor": color}} for color in colors]
    return own.show(*({**own.triangle, "material": number} for number in range(count)))


def with_images(uris: Sequence[str]) -> Gltf:
    own = with_materials(len(uris))
    for number, uri in enumerate(uris):
        texture = own.add("textures", {"source": own.add("images", {"uri": uri})})
        own.json["materials"][number]["pbrMetallicRoughness"]["baseColorTexture"] = {"index": texture}
    return own


def with_skin(joints: int) -> Gltf:
    """Each joint moves a vertex, since only those that do are posed."""
    own, count = Gltf(), max(joints, 3)
    shape = own.strip(count)
    numbers = b"".join(struct.pack("<H6x", vertex % joints % 65_536) for vertex in range(count))
    shape["attributes"]["JOINTS_0"] = own.accessor("VEC4", count, numbers, U16)
    shape["attributes"]["WEIGHTS_0"] = own.accessor("VEC4", count, struct.pack("<f12x", 1) * count)
    own.show(shape)
    own.json["nodes"] = [{"mesh": 0, "skin": 0}, *[{}] * joints]
    own.add("skins", {"joints": list(range(1, joints + 1))})
    return own.animate()


def with_targets(vertices: int, targets: int, primitives: int = 1) -> Gltf:
    own = Gltf().animate()
    shapes = [{"POSITION": own.points([(0, 0, 1)] * vertices)}] * targets
    return own.show(*({**own.strip(vertices), "targets": shapes} for _ in range(primitives)))
