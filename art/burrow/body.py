"""A rigged model of several materials, and its file."""

import json
import struct
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from numpy.typing import ArrayLike

from arrays import floats, vec
from burrow.colors import linear
from glb import EMISSIVE_STRENGTH, Json, write_glb
from mesh import Mesh
from rig import SIDES, Bone, Clip, Part, Skeleton, figure, rigid
from shapes import mirrored


@dataclass(frozen=True)
class Finish:
    roughness: float
    glow: str = "#000000"
    strength: float = 1.0
    opacity: float = 1.0

    def material(self) -> Json:
        surface = {"metallicFactor": 0, "roughnessFactor": self.roughness}
        return {
            "doubleSided": True,
            "alphaMode": "BLEND" if self.opacity < 1 else "OPAQUE",
            "pbrMetallicRoughness": surface | {"baseColorFactor": [1, 1, 1, self.opacity]},
            "emissiveFactor": linear(self.glow).round(4).tolist(),
            "extensions": {EMISSIVE_STRENGTH: {"emissiveStrength": self.strength}},
        }


SHELL, FUR, WET = Finish(0.36), Finish(0.9), Finish(0.12)
GLINT = Finish(0.5, "#ffffff", 1.2)
MEMBRANE = Finish(0.2, "#405868", opacity=0.4)


@dataclass
class Body:
    skeleton: Skeleton = field(default_factory=dict)
    coats: dict[Finish, list[Part]] = field(default_factory=dict)
    clips: Sequence[Clip] = ()

    def bone(self, name: str, parent: str | None, at: ArrayLike) -> None:
        self.skeleton[name] = Bone(parent, floats(at))

    def bones(self, name: str, parent: str, at: ArrayLike) -> None:
        """`name.R` at a place, and `name.L` in its mirror."""
        for suffix, side in SIDES:
            self.bone(f"{name}.{suffix}", self.sided(parent, suffix), floats(at) * vec(side, 1, 1))

    def sided(self, bone: str, suffix: str) -> str:
        return bone if bone in self.skeleton else f"{bone}.{suffix}"

    def add(self, bone: str, finish: Finish, *meshes: Mesh) -> None:
        self.coats.setdefault(finish, []).extend(rigid(mesh, bone) for mesh in meshes)

    def pair(self, bone: str, finish: Finish, *meshes: Mesh) -> None:
        """Adds what is on the right, and its mirror on the left."""
        self.add(self.sided(bone, "R"), finish, *meshes)
        self.add(self.sided(bone, "L"), finish, *map(mirrored, meshes))


def write_body(path: Path, body: Body) -> None:
    """Writes it as one primitive, and then cuts that into one for each finish."""
    parts = [part for coat in body.coats.values() for part in coat]
    model = figure(parts, body.skeleton, body.clips)
    write_glb(path, model if body.clips else model.mesh)
    whole = path.read_bytes()
    (text_size,) = struct.unpack_from("<I", whole, 12)
    document, binary_chunk = json.loads(whole[20 : 20 + text_size]), whole[20 + text_size :]
    accessors, primitives = document["accessors"], document["meshes"][0]["primitives"]

    uncut, start = primitives.pop(), 0
    for material, coat in enumerate(body.coats.values()):
        count = sum(mesh.faces.size for mesh, _ in coat)
        primitives.append(uncut | {"indices": len(accessors), "material": material})
        accessors.append(accessors[uncut["indices"]] | {"byteOffset": 2 * start, "count": count})
        start += count
    document["materials"] = [finish.material() for finish in body.coats]
    document["extensionsUsed"] = [EMISSIVE_STRENGTH]

    text = json.dumps(document, separators=(",", ":")).encode()
    text += b" " * (-len(text) % 4)
    chunks = struct.pack("<I4s", len(text), b"JSON") + text + binary_chunk
    path.write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks)
