"""The section "Models"."""

import json
import math
import struct
from functools import partial

from limits import gltf
from limits.case import GIB, MIB, MILLION, Case, Cases, Files, Sparse, edge, padded, past, warning_edge
from limits.formats import TRIANGLE_OBJ, dot, fbx_chain, fbx_unpacking_to, png
from limits.gltf import Gltf

INFO, OBJ, FBX = "info m.gltf", "info m.obj", "info m.fbx"


def glb(size: int) -> Files:
    files = Gltf().files()
    text = padded(str(files["m.gltf"]), 1_024).encode()
    head = struct.pack("<4sIII4s", b"glTF", 2, size, len(text), b"JSON") + text
    return {**files, "m.glb": Sparse(size, head + struct.pack("<I4s", size - len(head) - 8, b"BIN"))}


def buffer(size: int) -> Files:
    own = Gltf()
    places = own.beside["0.bin"]
    assert isinstance(places, bytes)
    return {**own.files(), "0.bin": Sparse(size, places)}


def textured(*images: bytes | Sparse) -> Files:
    named = {f"{number}.png": own for number, own in enumerate(images)}
    return {**gltf.with_images(list(named)).files(), **named}


def long_path(size: int) -> Files:
    own = Gltf()
    own.json["buffers"][0]["uri"] = "." + "0.bin".rjust(size - 1, "/")
    return own.files()


def hidden_texture(entries: int) -> Files:
    """Another machine's path, whose file is found only after so many others."""
    others = {f"a/{own}": b"" for own in range(entries)}
    return {
        **gltf.with_images(["C:/art/lost.png"]).files(),
        **others,
        "a/z/lost.png": dot(1),
        "karst.toml": "",
    }


def filled(item: str, mark: str, count: int) -> Files:
    """So many of a mark in all, in a list that nothing reads."""
    files = Gltf().files()
    start = str(files["m.gltf"])[:-1] + ',"unread":['
    return {**files, "m.gltf": start + f"{item}," * (count - (start + item).count(mark)) + item + "]}"}


def node_chain(count: int) -> Files:
    files = Gltf().files()
    links = "".join(f'{{"children":[{own}]}},' for own in range(1, count))
    return {**files, "m.gltf": str(files["m.gltf"]).replace('"nodes":[', f'"nodes":[{links}')}


def long_names(mebibytes: int) -> Files:
    own = Gltf()
    own.json["nodes"] = [{"mesh": 0, "children": [1] * mebibytes}, {"name": "n" * MIB}]
    return own.files()


def unstored(count: int) -> Files:
    own = Gltf()
    empty = {"attributes": {"POSITION": own.accessor("VEC3", count, None)}, "indices": own.indices([0, 1, 2])}
    return own.show(own.triangle, empty).files()


def vertices(count: int) -> Files:
    own = Gltf()
    return own.show({"attributes": {"POSITION": own.zeros("VEC3", count)}}).files()


def triangles(count: int) -> Files:
    own = Gltf()
    indices = own.accessor("SCALAR", 3 * count, b"\0\1\2" * count, gltf.U8)
    return own.show({**own.triangle, "mode": 4, "indices": indices}).files()


def instanced(copies: int) -> Files:
    own = Gltf()
    return own.show(own.strip(10_002)).copies(copies).files()


def unpacking(size: int) -> Files:
    own = Gltf()
    packed = {"buffer": 0, "byteLength": 36, "byteStride": 12, "count": size // 12 + 1, "mode": "ATTRIBUTES"}
    own.json["bufferViews"][0]["extensions"] = {"EXT_meshopt_compression": packed}
    return own.files()


def reread() -> Files:
    """Clips that are read whole and then left out, since their values do not fit their keys."""
    own = Gltf().animate(4 * MILLION, 4 * MILLION - 1)
    own.json["animations"] *= 1_000
    return own.files()


def morphing(nodes: int) -> Files:
    own = gltf.with_targets(3, 1_000)
    own.json["nodes"] *= nodes
    return own.files()


def face(corners: int) -> Files:
    """A star, since a concave face is the slowest to cut up."""
    turns = ((9 + own % 2, math.tau * own / corners) for own in range(corners))
    points = "".join(f"v {reach * math.cos(angle)} {reach * math.sin(angle)} 0\n" for reach, angle in turns)
    return {"m.obj": f"{points}f {' '.join(str(own + 1) for own in range(corners))}\n"}


def with_mtl(*texts: str) -> Files:
    names = {f"{number}.mtl": own for number, own in enumerate(texts)}
    return {**names, "m.obj": "".join(f"mtllib {own}\n" for own in names) + f"usemtl a\n{TRIANGLE_OBJ}"}


def images() -> Cases:
    yield from warning_edge("Image file", "bytes", 512 * MIB, lambda n: textured(Sparse(n, dot(1))), INFO)
    yield from warning_edge("Image side", "width", 16_384, lambda n: textured(png(n, 1)), INFO)
    yield Case(
        "Memory to decode",
        "the largest, at 16 bits",
        lambda: textured(png(16_384, 16_384, 4, 16)),
        INFO,
        check=lambda _, output: "warning" not in output,
    )
    yield from warning_edge("Images", "count", 8_192, lambda n: textured(*map(dot, range(n))), INFO)
    # Pixels are counted from headers, so these can be cut short. Whole, they would take all of the cap.
    largest = png(16_384, 16_384)[:999]
    yield Case("Images", "pixels, past the limit", textured(*[largest] * 4, dot(1)), INFO, says=str(GIB))
    row = "Search by file name"
    yield Case(
        row,
        "after 19,900",
        partial(hidden_texture, 19_900),
        INFO,
        check=lambda _, output: "lost.png" not in output,
    )
    yield Case(row, "after 20,100", partial(hidden_texture, 20_100), INFO, says="warning.*lost.png")
    missing = gltf.with_images([f"{own}.png" for own in range(500)]).files()
    yield Case(
        "Warnings reported",
        "500",
        missing,
        f"{INFO} --json",
        check=lambda _, output: len(json.loads(output[output.index("{") :])["warnings"]) == 100,
    )


def geometry() -> Cases:
    yield from edge("Materials", "count", 65_536, lambda n: gltf.with_materials(n).files(), INFO)
    yield past("Vertices", "count", partial(vertices, 32 * MILLION + 1), INFO, "32000000 vertices")
    yield from edge("Triangles", "stored", 32 * MILLION, triangles, INFO)
    yield from edge("Triangles", "with instances", 100_000, instanced, INFO, "1000000000")
    far = "v {0} 0 0\nv -{0} 0 0\nv 0 {0} {0}\nf 1 2 3\n"
    yield Case("Coordinates", "at the limit", {"m.obj": far.format(1e12)}, OBJ)
    yield past("Coordinates", "far", {"m.obj": far.format(1.001e12)}, OBJ, "1e12|far")
    yield from edge("OBJ and FBX corners", "OBJ", 16_384, face, OBJ)
    yield from edge("FBX scene", "nesting", 1_024, lambda n: {"m.fbx": fbx_chain(n)}, FBX)
    yield past("FBX scene", "unpacked", lambda: {"m.fbx": fbx_unpacking_to(2 * GIB + 16)}, FBX, str(2 * GIB))


def gltf_only() -> Cases:
    yield from edge("glTF JSON", "objects", 4 * MILLION, partial(filled, "{}", "{"), INFO)
    yield past("glTF JSON", "arrays", partial(filled, "[]", "[", 4 * MILLION + 99), INFO, "4000000")
    yield from edge("glTF JSON", "values", 64 * MILLION, partial(filled, "0", ","), INFO)
    yield from edge("glTF nodes", "in one chain", 2 * MILLION, node_chain, INFO)
    yield from edge("glTF names", "mebibytes", 2_048, long_names, INFO, str(2 * GIB))
    yield from edge("glTF placed", "count", 2 * MILLION, lambda n: Gltf().copies(n).files(), INFO)
    yield past("glTF buffers", "meshopt", unpacking(4 * GIB), INFO, str(4 * GIB))
    yield from edge("glTF accessor", "count", 4 * MILLION, unstored, INFO)
    yield Case("glTF numbers", "the same again and again", reread, INFO, says="warning.*1000000000")
    yield from edge("glTF joints", "count", 65_536, lambda n: gltf.with_skin(n).files(), INFO)
    yield from edge("glTF morph", "nodes of 1,000", 1_000, morphing, INFO, "1000000")
    row = "glTF vertices"
    yield from edge(
        row, "in a primitive", 2_000, lambda n: gltf.with_targets(2_000, n).files(), INFO, "4000000"
    )
    yield from edge(row, "in all", 8, lambda n: gltf.with_targets(2_000, 2_000, n).files(), INFO, "32000000")
    yield from warning_edge("glTF keys", "count", 4 * MILLION, lambda n: Gltf().animate(n).files(), INFO)
    bright = Gltf().light(intensity=1e38, range=1e38).files()
    yield Case("glTF light", "far past", bright, "run m.gltf --headless --screenshot out.png --size 64x64")


def cases() -> Cases:
    yield from edge("Model or buffer", "a model", 2 * GIB, glb, "info m.glb")
    yield from edge("Model or buffer", "a buffer", 2 * GIB, buffer, INFO)
    row = "Path, or material"
    yield from edge(row, "a path", 4_096, long_path, INFO)
    yield from warning_edge(row, "a name", 4_096, lambda n: with_mtl(f"newmtl a\nnewmtl {'n' * n}\n"), OBJ)
    yield from edge("MTL files", "count", 256, lambda n: with_mtl(*["newmtl a\n"] * n), OBJ)
    yield from warning_edge("MTL files", "bytes", 64 * MIB, lambda n: with_mtl(padded("newmtl a\n#", n)), OBJ)
    yield from images()
    yield from geometry()
    yield from gltf_only()
