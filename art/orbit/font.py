"""Packs the letters as a TrueType font, in which each run of pixels is a rectangle. An em is ten pixels."""

import re
from itertools import accumulate
from struct import pack, unpack

from orbit.glyphs import glyphs

PIXEL, ASCENT, DESCENT = 100, 900, -300
BOX = 0, -200, 500, 700


def outline(rows: tuple[str, ...]) -> bytes:
    points = [
        (x * PIXEL, (y - row) * PIXEL)
        for row, text in enumerate(rows)
        for run in re.finditer("#+", text)
        for x, y in ((run.start(), 6), (run.start(), 7), (run.end(), 7), (run.end(), 6))
    ]
    if not points:
        return b""
    count = len(points)
    data = pack(f">5h{count // 4}HH", count // 4, *BOX, *range(3, count, 4), 0) + b"\1" * count
    for axis in zip(*points, strict=True):
        data += pack(f">{count}h", *(b - a for a, b in zip((0, *axis), axis, strict=False)))
    return padded(data)


def padded(data: bytes) -> bytes:
    return data + bytes(-len(data) % 4)


def names() -> bytes:
    texts = {1: "Orbit", 2: "Regular", 4: "Orbit", 6: "Orbit"}
    records, strings = b"", b""
    for number, text in texts.items():
        records += pack(">6H", 3, 1, 0x409, number, 2 * len(text), len(strings))
        strings += text.encode("utf-16-be")
    return pack(">3H", 0, len(texts), 6 + len(records)) + records + strings


def font() -> bytes:
    letters = glyphs()
    shapes = [letters["?"], *letters.values()]
    outlines, count = [outline(rows) for rows in shapes], len(shapes)
    groups = b"".join(pack(">3I", ord(letter), ord(letter), i) for i, letter in enumerate(letters, 1))
    tables = {
        b"cmap": pack(">4HI2H3I", 0, 1, 3, 10, 12, 12, 0, 16 + len(groups), 0, len(letters)) + groups,
        b"glyf": b"".join(outlines),
        b"head": pack(
            ">4I2H2q4h5h", 1 << 16, 1 << 16, 0, 0x5F0F3CF5, 1, 10 * PIXEL, 0, 0, *BOX, 0, 8, 2, 1, 0
        ),
        b"hhea": pack(">I16h", 1 << 16, ASCENT, DESCENT, 0, 600, 0, 0, 500, 1, *[0] * 7, count),
        b"hmtx": b"".join(pack(">2h", (len(rows[0]) + 1) * PIXEL, 0) for rows in shapes),
        b"loca": pack(f">{count + 1}I", 0, *accumulate(map(len, outlines))),
        b"maxp": pack(">I14H", 1 << 16, count, 128, 32, 0, 0, 2, *[0] * 8),
        b"name": names(),
        b"post": pack(">8I", 3 << 16, *[0] * 7),
    }
    directory, body = pack(">I4H", 1 << 16, len(tables), 128, 3, 16 * len(tables) - 128), b""
    for tag, table in tables.items():
        data = padded(table)
        checksum = sum(unpack(f">{len(data) // 4}I", data)) % 2**32
        directory += pack(">4s3I", tag, checksum, 12 + 16 * len(tables) + len(body), len(table))
        body += data
    return directory + body
