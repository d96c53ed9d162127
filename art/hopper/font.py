"""A pixel font of capitals, as a TrueType file. Its em is eight pixels."""

from itertools import accumulate
from pathlib import Path
from struct import pack

PIXEL = 128
HEIGHT = 7
GLYPHS = {
    "ABCDEFGHIJKLM": """
        .####. #####. .####. #####. ##### ##### .####. ##..## #### ...## ##..## ##... ##...##
        ##..## ##..## ##..## ##..## ##... ##... ##..## ##..## .##. ...## ##.##. ##... ###.###
        ##..## ##..## ##.... ##..## ##... ##... ##.... ##..## .##. ...## ####.. ##... #######
        ###### #####. ##.... ##..## ####. ####. ##.### ###### .##. ...## ###... ##... ##.#.##
        ##..## ##..## ##.... ##..## ##... ##... ##..## ##..## .##. ...## ####.. ##... ##...##
        ##..## ##..## ##..## ##..## ##... ##... ##..## ##..## .##. ##.## ##.##. ##... ##...##
        ##..## #####. .####. #####. ##### ##... .##### ##..## #### .###. ##..## ##### ##...##
    """,
    "NOPQRSTUVWXYZ": """
        ##..## .####. #####. .####. #####. .####. ###### ##..## ##..## ##...## ##..## ##..## ######
        ###.## ##..## ##..## ##..## ##..## ##..## ..##.. ##..## ##..## ##...## ##..## ##..## ....##
        ###### ##..## ##..## ##..## ##..## ##.... ..##.. ##..## ##..## ##...## .####. ##..## ...##.
        ##.### ##..## #####. ##..## #####. .####. ..##.. ##..## ##..## ##.#.## ..##.. .####. ..##..
        ##..## ##..## ##.... ##..## ##.##. ....## ..##.. ##..## ##..## ####### .####. ..##.. .##...
        ##..## ##..## ##.... ##.##. ##..## ##..## ..##.. ##..## .####. ###.### ##..## ..##.. ##....
        ##..## .####. ##.... .##.## ##..## .####. ..##.. .####. ..##.. ##...## ##..## ..##.. ######
    """,
    "0123456789": """
        .####. ..##.. .####. .####. ##..## ###### .####. ###### .####. .####.
        ##..## .###.. ##..## ##..## ##..## ##.... ##.... ....## ##..## ##..##
        ##..## ..##.. ....## ....## ##..## #####. #####. ...##. ##..## ##..##
        ##..## ..##.. ..###. ..###. ###### ....## ##..## ...##. .####. .#####
        ##..## ..##.. .##... ....## ....## ....## ##..## ..##.. ##..## ....##
        ##..## ..##.. ##.... ##..## ....## ##..## ##..## ..##.. ##..## ....##
        .####. .####. ###### .####. ....## .####. .####. ..##.. .####. .####.
    """,
    " !'+,-./:?": """
        ... ## ## ...... .. .... .. ...## .. .####.
        ... ## ## ..##.. .. .... .. ...## ## ##..##
        ... ## #. ..##.. .. .... .. ..##. ## ....##
        ... ## .. ###### .. #### .. ..##. .. ..###.
        ... ## .. ..##.. ## .... .. .##.. ## ..##..
        ... .. .. ..##.. ## .... ## ##... ## ......
        ... ## .. ...... #. .... ## ##... .. ..##..
    """,
}


def outline(rows: tuple[str, ...]) -> bytes:
    """A clockwise square for each inked pixel."""
    points = [
        ((x + right) * PIXEL, (HEIGHT - 1 - y + up) * PIXEL)
        for y, row in enumerate(rows)
        for x, cell in enumerate(row)
        if cell == "#"
        for right, up in ((0, 0), (0, 1), (1, 1), (1, 0))
    ]
    if not points:
        return b""
    data = pack(">5h", len(points) // 4, 0, 0, len(rows[0]) * PIXEL, HEIGHT * PIXEL)
    data += b"".join(pack(">H", end) for end in range(3, len(points), 4))
    data += pack(">H", 0) + b"\x01" * len(points)
    for axis in zip(*points, strict=True):
        data += b"".join(pack(">h", now - before) for before, now in zip((0, *axis), axis, strict=False))
    return data


def character_map(characters: list[str]) -> bytes:
    numbers = {ord(case): i for i, one in enumerate(characters, 1) for case in (one, one.lower())}
    groups = b"".join(pack(">3I", code, code, number) for code, number in sorted(numbers.items()))
    return pack(">4HI2H3I", 0, 1, 3, 10, 12, 12, 0, 16 + len(groups), 0, len(numbers)) + groups


def names() -> bytes:
    text = "HopperPixels".encode("utf-16-be")
    records = b"".join(pack(">6H", 3, 1, 0x409, name, len(text), 0) for name in (1, 4, 6))
    return pack(">3H", 0, 3, 6 + len(records)) + records + text


def tables() -> dict[bytes, bytes]:
    glyphs: dict[str, tuple[str, ...]] = {}
    for characters, drawing in GLYPHS.items():
        pictures = zip(*(line.split() for line in drawing.strip().splitlines()), strict=True)
        glyphs.update(zip(characters, pictures, strict=True))
    # The first glyph stands for whatever is missing.
    shapes = [glyphs["?"], *glyphs.values()]
    outlines = [outline(shape) for shape in shapes]
    em, count = 8 * PIXEL, len(shapes)
    return {
        b"cmap": character_map(list(glyphs)),
        b"glyf": b"".join(outlines),
        b"head": pack(">4I2H16x4h2H3h", 1 << 16, 1 << 16, 0, 0x5F0F3CF5, 1, em, 0, 0, em, em, 0, 8, 2, 1, 0),
        b"hhea": pack(">I3hH4h14xH", 1 << 16, em, -PIXEL, 0, em, 0, 0, em, 1, count),
        b"hmtx": b"".join(pack(">Hh", (len(shape[0]) + 1) * PIXEL, 0) for shape in shapes),
        b"loca": pack(f">{count + 1}I", *accumulate(map(len, outlines), initial=0)),
        b"maxp": pack(">I3H4xH16x", 1 << 16, count, 256, 64, 2),
        b"name": names(),
        b"post": pack(">I28x", 3 << 16),
    }


def write_font(path: Path) -> None:
    parts = tables()
    directory, body = pack(">I4H", 1 << 16, len(parts), 128, 3, 16 * len(parts) - 128), b""
    for tag, table in parts.items():
        padded = table + bytes(-len(table) % 4)
        checksum = sum(int.from_bytes(padded[i : i + 4]) for i in range(0, len(padded), 4)) % 2**32
        directory += tag + pack(">3I", checksum, 12 + 16 * len(parts) + len(body), len(table))
        body += padded
    path.write_bytes(directory + body)
