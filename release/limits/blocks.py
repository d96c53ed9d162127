"""The section "Blocks, paths and stories"."""

import struct
from itertools import product

from limits.case import MIB, Cases, Files, Sparse, edge, past
from limits.formats import dot, vox
from limits.luau import RUN, game, holds, ranged, sized

GENERATE = 'blocks.generate { recipe = "land.toml" }'
STONE: Files = {"land.toml": '[blocks]\nstone = { color = "#808080" }\n'}
INFO = "info m.vox"
ORIGIN = [(0, 0, 0)]
FLOOR = f"""{GENERATE}
    blocks.fill {{ from = position(-400, -1, -400), to = position(400, -1, 400), block = "stone" }}"""


def kinds(count: int, fields: str) -> Files:
    lines = "".join(f"k{own} = {{ {fields.format(own)} }}\n" for own in range(count))
    return {**game(start=GENERATE), "land.toml": f"[blocks]\n{lines}"}


def pictured(count: int) -> Files:
    return {**kinds(count, 'image = "{}.png"'), **{f"{own}.png": dot(own) for own in range(count)}}


def voxels(thousands: int) -> Files:
    return {"m.vox": vox(list(product(range(10), range(10), range(10))), ORIGIN * thousands)}


def cubes(count: int) -> Files:
    return {"m.vox": vox(ORIGIN, [(own % 128 * 32, own // 128 * 32, 0) for own in range(count)])}


def talk(steps: int) -> Files:
    module = f"""local steps = table.create({steps}, {{ call = function() end }})
        table.insert(steps, 1, {{ text = "a" }})
        table.insert(steps, {{ text = "b" }})
        return {{ start = steps }}"""
    return {**game(start='dialogue.start { module = "talk" } dialogue.advance()'), "talk.luau": module}


def translations(size: int) -> Files:
    rows = "en,fr\n" + "".join(f"{own:031},{own:031}\n" for own in range(size // 64 - 1))
    text = rows + "a," + "b" * (size - len(rows) - 2)
    return {
        **game(start='language.current = "fr" assert(language.translate("a") ~= "a")'),
        "translations.csv": text,
    }


def edits() -> Cases:
    row, cube = "Blocks in one edit", "from = O, to = position(255, 255, n - 1)"
    for what, use in {
        "a fill": f'blocks.fill {{ {cube}, block = "stone" }}',
        "a copy and a stamp": f"blocks.paste {{ stamp = blocks.copy {{ {cube} }}, at = O, clears = true }}",
    }.items():
        yield sized(row, what, 256, use, GENERATE, STONE, "16777216")
    line = 'blocks.fill { from = O, to = position(n * 32 - 1, 0, 0), block = "stone" }'
    yield sized(row, "chunks", 4_096, line, GENERATE, STONE)
    yield from edge("Kinds of block", "kinds", 4_000, lambda n: kinds(n, 'color = "#{:06x}"'), RUN)
    yield from edge("Kinds of block", "images", 253, pictured, RUN)
    yield ranged("view_distance_m", "range", 32, 4_000, "blocks.generate { view_distance_m = x }", "")


def cases() -> Cases:
    yield from edits()
    row = "MagicaVoxel file"
    yield from edge(row, "bytes", 256 * MIB, lambda n: {"m.vox": Sparse(n, vox(ORIGIN, ORIGIN))}, INFO)
    yield from edge(row, "voxels", 64_000, voxels, INFO, "64000000")
    yield from edge(row, "cubes", 16_384, cubes, INFO)
    # Under the groups are an object and its shape, and the first group is at no depth.
    yield from edge(row, "groups", 200, lambda n: {"m.vox": vox(ORIGIN, ORIGIN, n - 1)}, INFO)
    claim = vox(ORIGIN, ORIGIN).replace(struct.pack("<III", 8, 0, 1), struct.pack("<III", 8, 0, 2**32 - 1))
    yield past(row, "a header that claims 4 billion", {"m.vox": claim}, INFO, "damaged")

    yield holds(
        "One search for",
        "a million tries",
        FLOOR
        + """
        local path = nav.path { from = O, to = position(0, 900, 0), max_tries = 1e6 }
        assert(path.gave_up and not path.complete)""",
        STONE,
    )
    yield holds(
        "An agent on blocks",
        "100 km in each",
        FLOOR
        + """
        for _, key in { "radius_m", "height_m", "climb_m", "leap_m" } do
            assert(nav.path({ from = O, to = position(40, 0, 0), [key] = 1e5 }).complete, key)
        end""",
        STONE,
    )
    yield from edge("translations.csv", "bytes", 32 * MIB, translations, RUN)
    row = "Steps of a conversation"
    yield from edge(row, "steps", 10_000, talk, RUN, "without a word")
    circle = {**talk(0), "talk.luau": 'return { start = { { jump = "start" } } }'}
    yield past(row, "a circle", circle, RUN, "without a word")
