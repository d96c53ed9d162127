"""Small files that stand for large ones: headers with huge counts, and long runs of zeros."""

import struct
import zlib

from limits.case import MIB, Sparse

TRIANGLE_OBJ = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"


def packed_zeros(count: int) -> bytes:
    """A zlib stream, made by repeating one block rather than by packing them all."""
    packer = zlib.compressobj(wbits=-15)
    block = packer.compress(bytes(MIB)) + packer.flush(zlib.Z_FULL_FLUSH)
    rest = packer.compress(bytes(count % MIB)) + packer.flush()
    return b"\x78\x9c" + block * (count // MIB) + rest + struct.pack(">HH", count % 65521, 1)


def png_of(header: bytes, packed: bytes) -> bytes:
    chunks = (b"IHDR" + header, b"IDAT" + packed, b"IEND")
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(own) - 4) + own + struct.pack(">I", zlib.crc32(own)) for own in chunks
    )


def png(width: int, height: int, channels: int = 1, bits: int = 8, interlaced: bool = False) -> bytes:
    """All black, and with four channels all clear. An interlaced one has only a sound header."""
    header = struct.pack(">IIBBBBB", width, height, bits, {1: 0, 4: 6}[channels], 0, 0, interlaced)
    return png_of(header, packed_zeros(height * (1 + width * channels * bits // 8)))


def dot(number: int) -> bytes:
    """One pixel, in a colour that no other number has."""
    return png_of(struct.pack(">IIBBBBB", 1, 1, 8, 2, 0, 0, 0), zlib.compress(number.to_bytes(4)))


def tiff(width: int, height: int, tile: tuple[int, int] | None = None) -> bytes:
    """Zeros of 16 bits: in one strip, or in tiles that all share their bytes."""
    across, down = tile or (width, height)
    data, count = packed_zeros(2 * across * down), -(-width // across) * -(-height // down)
    lists = struct.pack(f"<{2 * count}I", *[8] * count, *[len(data)] * count)
    offsets, sizes = (8, len(data)) if count == 1 else (8 + len(data), 8 + len(data) + 4 * count)
    tags = {256: (1, width), 257: (1, height), 258: (1, 16), 259: (1, 8), 262: (1, 1)}
    if tile:
        tags |= {322: (1, across), 323: (1, down), 324: (count, offsets), 325: (count, sizes)}
    else:
        tags |= {273: (1, offsets), 278: (1, down), 279: (1, sizes)}
    entries = b"".join(struct.pack("<HHII", tag, 4, *value) for tag, value in tags.items())
    start = b"II*\0" + struct.pack("<I", 8 + len(data) + len(lists))
    return start + data + lists + struct.pack("<H", len(tags)) + entries + bytes(4)


def wav(size: int, codec: int = 1) -> Sparse:
    form = struct.pack("<4sIHHIIHH", b"fmt ", 16, codec, 1, 48_000, 96_000, 2, 16)
    data = struct.pack("<4sI", b"data", (size - 44) // 2 * 2)
    return Sparse(size, struct.pack("<4sI4s", b"RIFF", size - 8, b"WAVE") + form + data)


def vox(voxels: list[tuple[int, int, int]], places: list[tuple[int, int, int]], depth: int = 1) -> bytes:
    """A copy of one model at each place, under `depth` groups."""

    def chunk(kind: bytes, body: bytes) -> bytes:
        return kind + struct.pack("<II", len(body), 0) + body

    def group(number: int, children: range) -> bytes:
        return chunk(b"nGRP", struct.pack(f"<III{len(children)}I", number, 0, len(children), *children))

    def moved(number: int, child: int, place: tuple[int, int, int]) -> bytes:
        text = " ".join(map(str, place)).encode()
        frame = struct.pack("<II2sI", 1, 2, b"_t", len(text)) + text
        return chunk(b"nTRN", struct.pack("<IIIiiI", number, 0, child, -1, 0, 1) + frame)

    shape = depth + len(places)
    body = chunk(b"SIZE", struct.pack("<3I", *(max(axis) + 1 for axis in zip(*voxels))))
    body += chunk(b"XYZI", struct.pack("<I", len(voxels)) + b"".join(bytes((*own, 1)) for own in voxels))
    body += b"".join(group(own, range(own + 1, own + 2)) for own in range(depth - 1))
    body += group(depth - 1, range(depth, shape))
    body += b"".join(moved(number, shape, place) for number, place in enumerate(places, depth))
    body += chunk(b"nSHP", struct.pack("<5I", shape, 0, 1, 0, 0))
    return b"VOX " + struct.pack("<I4sII", 150, b"MAIN", 0, len(body)) + body


def fbx_chain(depth: int) -> str:
    """A triangle at the end of a chain of nodes."""
    nodes = "".join(f'Model: {own}, "Model::n{own}", "Mesh" {{\n}}\n' for own in range(1, depth + 1))
    links = "".join(f'C: "OO",{own + 1},{own}\n' for own in range(depth))
    mesh = "Vertices: *9 {\na: 0,0,0,1,0,0,0,1,0\n}\nPolygonVertexIndex: *3 {\na: 0,1,-3\n}\n"
    return (
        "; FBX 7.4.0 project file\nFBXHeaderExtension: {\nFBXVersion: 7400\n}\n"
        f'Objects: {{\nGeometry: 9999999, "Geometry::", "Mesh" {{\n{mesh}}}\n{nodes}}}\n'
        f'Connections: {{\n{links}C: "OO",9999999,{depth}\n}}\n'
    )


def fbx_unpacking_to(size: int) -> bytes:
    def name(text: bytes) -> bytes:
        return b"S" + struct.pack("<I", len(text)) + text

    data = packed_zeros(size // 8 * 8)
    nested = [
        (b"Objects", []),
        (b"Geometry", [b"L" + struct.pack("<q", 1), name(b"\0\1Geometry"), name(b"Mesh")]),
        (b"Vertices", [b"d" + struct.pack("<III", size // 8, 1, len(data)) + data]),
    ]
    start = b"Kaydara FBX Binary  \0\x1a\0" + struct.pack("<I", 7400)
    end = len(start) + sum(13 + len(kind) + sum(map(len, values)) for kind, values in nested)
    # Each ends with an empty record after the one inside it.
    for index, (kind, values) in enumerate(nested):
        start += struct.pack("<IIIB", end + 13 * (2 - index), len(values), sum(map(len, values)), len(kind))
        start += kind + b"".join(values)
    return start + bytes(13 * 3)


def archive(count: int) -> bytes:
    """A ZIP64 file of empty files. `zipfile` takes too long over a million."""
    files, index = bytearray(), bytearray()
    for number in range(count):
        name = b"%07d" % number
        index += struct.pack("<4sHH20xH12xI", b"PK\1\2", 45, 45, len(name), len(files)) + name
        files += struct.pack("<4sH20xHH", b"PK\3\4", 45, len(name), 0) + name
    end = struct.pack("<4sQHH8xQQQQ", b"PK\6\6", 44, 45, 45, count, count, len(index), len(files))
    end += struct.pack("<4sIQI", b"PK\6\7", 0, len(files) + len(index), 1)
    return bytes(files + index) + end + b"PK\5\6" + bytes(4) + b"\xff" * 12 + bytes(2)
