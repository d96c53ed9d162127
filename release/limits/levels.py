"""The section "Levels and bakes"."""

import math
import struct
from functools import partial

from limits.case import GIB, MIB, MILLION, Case, Cases, Files, Sparse, edge, option, past, warning_edge
from limits.formats import archive
from limits.gltf import Gltf

CHECK, MAP = "check m.gltf", "info m.bsp"
BAKE = "bake m.gltf --threads 1"
ROUGH = f"{BAKE} --samples 1 --bounces 0"
LIGHTMAP_BYTES = 3 * 128 * 128


def rooms(count: int, nested: bool = False) -> Files:
    own = Gltf()
    for n in range(count):
        place = {"scale": [n + 1] * 3} if nested else {"translation": [n % 300 * 3, 0, n // 300 * 3]}
        own.add("nodes", {"name": f"room_{n}", **place})
    return own.files()


def hull(sides: int) -> Files:
    """Two cones, base to base."""
    own = Gltf()
    rim = [
        (99 * math.cos(math.tau * n / sides), 0.0, 99 * math.sin(math.tau * n / sides)) for n in range(sides)
    ]
    corners = [c for n in range(sides) for c in (n, sides, (n + 1) % sides, n, (n + 1) % sides, sides + 1)]
    shape = {
        "attributes": {"POSITION": own.points([*rim, (0, 50, 0), (0, -50, 0)])},
        "indices": own.indices(corners),
    }
    own.add("nodes", {"name": "room_a", "mesh": own.add("meshes", {"primitives": [shape]})})
    return own.files()


def bsp(sides: int = 6, lightmaps: int = 0, size: int = 0) -> Files:
    """One triangle, and one brush that is a prism."""
    turns = (math.tau * own / (sides - 2) for own in range(sides - 2))
    normals = [(0.0, 0.0, 1.0), (0.0, 0.0, -1.0), *((math.cos(own), math.sin(own), 0.0) for own in turns)]
    corners = ((0, 0, 0), (64, 0, 0), (0, 64, 0))
    lumps = {
        0: b'{\n"classname" "worldspawn"\n}\n\0',
        1: struct.pack("<64sII", b"noshader", 0, 1),
        2: b"".join(struct.pack("<4f", *own, 4_096) for own in normals),
        7: struct.pack("<6f4I", 0, 0, 0, 64, 64, 64, 0, 1, 0, 1),
        8: struct.pack("<3I", 0, sides, 0),
        9: b"".join(struct.pack("<II", own, 0) for own in range(sides)),
        10: b"".join(struct.pack("<3f16x3f4x", *own, 0, 0, 1) for own in corners),
        11: struct.pack("<3I", 0, 1, 2),
        13: struct.pack("<Ii5Ii72x", 0, -1, 1, 0, 3, 0, 3, lightmaps - 1),
    }
    header, body, end = b"IBSP" + struct.pack("<I", 46), b"", 144 + sum(map(len, lumps.values()))
    for number in range(17):
        own = lumps.get(number, b"")
        run = (end, lightmaps * LIGHTMAP_BYTES) if number == 14 else (144 + len(body), len(own))
        header, body = header + struct.pack("<II", *run), body + own
    return {"m.bsp": Sparse(size or end + lightmaps * LIGHTMAP_BYTES, header + body)}


def shelf(sound: int) -> Files:
    """A damaged archive after so many others. Its warning shows that it was read."""
    return {**bsp(), **{f"{own:04}.pk3": archive(1) for own in range(sound)}, "last.pk3": b"not an archive"}


def lit(scale: tuple[float, float, float] = (1, 1, 1), x: float = 0) -> Files:
    own = Gltf().light(intensity=100)
    own.json["nodes"][0] |= {"scale": scale, "translation": [x, 0, 0]}
    return own.files()


def crowded() -> Files:
    own = Gltf().light(intensity=100)
    return own.show(own.strip(20_003)).copies(1_000).files()


def bakes() -> Cases:
    row = "Triangles in a bake"
    yield past(row, "count", crowded, ROUGH, "20000000")
    yield Case(row, "far, at the limit", lit((1e3, 1e3, 1), 4.99e8), f"{ROUGH} --density 0.01")
    yield past(row, "far", lit((1e3, 1e3, 1), 5.01e8), f"{ROUGH} --density 0.01", "origin")
    row, long = "Lightmap", f"{ROUGH} --density 1"
    yield past(row, "texels", lit((6e3, 6e3, 1)), long, "the limit is 16")
    yield Case(row, "a triangle, at the limit", lit((2_040, 1, 1)), long)
    yield past(row, "a triangle", lit((2_050, 1, 1)), long, "the limit is 204")
    yield Case("Light probes", "a level of 10 km", lit((1e4, 1e4, 1)), f"{ROUGH} --density 0.001")
    row, tiny = "Samples", f"{BAKE} --density 1 --noise 0.5"
    yield from option(row, lit(), tiny + " --samples {}", ["65536"], ["65537", "0"], "65536")
    yield from option(row, lit(), tiny + " --samples 1 --bounces {}", ["256"], ["257"], "256")
    large: Files = {**rooms(1), "m.gltf.bake": Sparse(2 * GIB + 1)}
    yield Case("Bake file", "bytes, past the limit", large, CHECK, says=f"warning.*{2 * GIB}")


def cases() -> Cases:
    yield from edge("Rooms", "count", 100_000, rooms, CHECK)
    yield from edge("Rooms", "a hull", 10_000, hull, CHECK, "20000")
    # Each pair of cubes is 24 triangles.
    yield from edge("Rooms", "pairs", 645, partial(rooms, nested=True), CHECK, "5000000")
    row = "Quake III map"
    yield from edge(row, "bytes", 256 * MIB, lambda n: bsp(size=n), MAP)
    yield from edge(row, "lightmaps", 1_024, lambda n: bsp(lightmaps=n), MAP)
    yield from edge(row, "sides", 1_024, bsp, MAP)
    row = "Archives beside"
    yield Case(row, "the 512th", partial(shelf, 511), MAP, says="last.pk3")
    yield Case(row, "the 513th", partial(shelf, 512), MAP, check=lambda _, output: "last.pk3" not in output)
    yield from warning_edge(row, "files", MILLION, lambda n: {**bsp(), "a.pk3": archive(n)}, MAP)
    yield from bakes()
