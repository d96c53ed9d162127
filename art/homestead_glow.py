"""A model of which only a part glows. That takes two materials, and `write_glb` writes one."""

import json
import struct
from dataclasses import dataclass, replace
from pathlib import Path

from glb import write_glb
from mesh import Mesh, merge


@dataclass
class Lamp:
    body: Mesh
    glass: Mesh


def write_lamp(path: Path, lamp: Lamp) -> None:
    """Writes it all as glass, then gives the body's triangles a primitive and material of their own."""
    write_glb(path, replace(merge([lamp.body, lamp.glass]), emission=lamp.glass.emission))
    whole = path.read_bytes()
    (text_size,) = struct.unpack_from("<I", whole, 12)
    document, binary_chunk = json.loads(whole[20 : 20 + text_size]), whole[20 + text_size :]
    accessors, materials = document["accessors"], document["materials"]
    primitives = document["meshes"][0]["primitives"]

    indices, count = accessors[primitives[0]["indices"]], lamp.body.faces.size
    primitives.append(primitives[0] | {"indices": len(accessors), "material": len(materials)})
    accessors.append(indices | {"count": count})
    materials.append({"name": path.stem, "pbrMetallicRoughness": materials[0]["pbrMetallicRoughness"]})
    indices |= {"byteOffset": 2 * count, "count": lamp.glass.faces.size}
    materials[0]["name"] = "glass"

    text = json.dumps(document, separators=(",", ":")).encode()
    text += b" " * (-len(text) % 4)
    body = struct.pack("<I4s", len(text), b"JSON") + text + binary_chunk
    path.write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body)
