"""The section "2D, spaces and planets"."""

import base64
import json
from dataclasses import replace

from limits.case import MIB, MILLION, Cases, Files, Sparse, edge, past
from limits.formats import dot, packed_zeros, png
from limits.luau import DRAW, RUN, TEST, counted, drawn, game, sized, tests

DOT: Files = {"dot.png": dot(0xFFFFFF)}
FLAT = "canvas.set {}"
LAYER = """tiles.add_layer {
    name = "a", kinds = { rock = { image = "dot.png", color = "#000000" } }, tile_px = 1, %s
}"""
INFO = "info map.tmx"
RULES = 'local rules = { spacing_m = 1e6, kinds = { rock = { recipe = "side.toml" } } }'
COPIES = 'canvas.draw_many({ sprite = "dot.png" }, { buffer = buffer.create(8 * %d) })'


def repeating_sheet(repeats: int) -> Files:
    frame = {"frame": {"x": 0, "y": 0, "w": 1, "h": 1}}
    tag = {"name": "run", "from": 0, "to": 999, "repeat": str(repeats)}
    sheet = {"frames": [frame] * 1_000, "meta": {"image": "dot.png", "frameTags": [tag]}}
    spawn = 'world.spawn { sprite = "sheet.json" }'
    return {**game(start=f"{FLAT} {spawn}"), **DOT, "sheet.json": json.dumps(sheet)}


def sketch(body: str) -> Files:
    return {**tests(case="test.step()"), **game(start=FLAT, draw=body), **DOT}


def tiled(inside: str, width: int = 1, height: int = 1) -> Files:
    size = f'width="{width}" height="{height}" tilewidth="1" tileheight="1"'
    return {"map.tmx": f'<map version="1.10" orientation="orthogonal" {size}>{inside}</map>', **DOT}


def layers(count: int, width: int = 1, height: int = 1) -> Files:
    cells = base64.b64encode(packed_zeros(4 * width * height)).decode()
    data = f'<data encoding="base64" compression="zlib">{cells}</data>'
    own = (f'<layer name="l{own}" width="{width}" height="{height}">{data}</layer>' for own in range(count))
    return tiled("".join(own), width, height)


def tilesets(count: int) -> Files:
    rest = 'tilewidth="1" tileheight="1" tilecount="1" columns="1"><image source="dot.png"/></tileset>'
    return tiled("".join(f'<tileset firstgid="{own + 1}" name="t{own}" {rest}' for own in range(count)))


def side_view(rules: int) -> Files:
    own = ", ".join(f'{{ tile = "rock", below = {{ depth = {own} }} }}' for own in range(rules))
    script = game(start=LAYER % 'recipe = "side.toml"' + ' tiles.get("a", 0, -9)')
    return {**script, **DOT, "side.toml": f"[steps]\nheight = 0\n[layers]\na = [{own}]\n"}


def maps() -> Cases:
    row = "Tiled map"
    # The map itself is the first element, and the first level.
    yield from edge(
        row,
        "elements",
        4 * MILLION,
        lambda n: tiled(f"<objectgroup>{'<object/>' * (n - 2)}</objectgroup>"),
        INFO,
    )
    yield from edge(row, "nesting", 100, lambda n: tiled("<group>" * (n - 1) + "</group>" * (n - 1)), INFO)
    yield from edge(row, "layers", 1_024, layers, INFO)
    yield from edge(row, "cells", 128, lambda n: layers(n, 984, 984), INFO, "128000000")
    yield from edge(row, "tilesets", 1_024, tilesets, INFO)


def views() -> Cases:
    far = f"{FLAT} {LAYER % 'fill = `rock`, fill_below = 1e6'} camera.zoom = 0.01"
    yield drawn("Tiles in view", "64,000 along a side", {**game(start=far), **DOT})
    pages = f"{FLAT} for n = 1, 70 do world.spawn {{ sprite = `{{n}}.png`, size_m = 1 }} end"
    case = drawn(
        "Pictures in view",
        "70 pages",
        game(start=pages),
        lambda: {f"{n}.png": png(1_100, 1_100 + n) for n in range(1, 71)},
    )
    yield replace(case, says="left out")
    lights = """canvas.set { ambient = "#000000" }
        for n = 1, 10000 do
            world.spawn { at = position(n % 20, n % 9), light = { range_m = 1, casts_shadow = true } }
        end"""
    yield drawn("Lights in view", "10,000 with shadows", game(start=lights))
    yield drawn("Sprites in view", "4 million in view", sketch(COPIES % (4 * MILLION)))
    ring = sketch('ring.draw({ inner_radius_m = 2, outer_radius_m = 9 }, { sprite = "wide.png" })')
    row = "A picture on a ring"
    yield from edge(row, "pixels", 512, lambda n: {**ring, "wide.png": png(8_192, n)}, DRAW, "4194304")
    yield from edge(row, "a side", 8_192, lambda n: {**ring, "wide.png": png(n, 1)}, DRAW)


def cases() -> Cases:
    yield counted("Spaces", "count", 4_095, "spaces.add { name = `s{n}` }", says="4096")
    yield counted(
        "Layers of tiles", "count", 1_024, "tiles.add_layer { name = `l{n}`, kinds = { rock = {} } }"
    )
    row, area = "Tiles in one edit", 'layer = "a", x = 0, y = 0, columns = 2048, rows = n, tile = "rock"'
    yield sized(row, "an edit", 2_048, f"tiles.set {{ {area} }}", LAYER % "", DOT, "4194304")
    yield sized(row, "a search", 2_048, f"tiles.find {{ {area} }}", LAYER % "", DOT, "4194304")
    painted = {**game(start=LAYER % 'painting = "level.png"'), **DOT}
    yield from edge(
        row, "a painting", 8_192, lambda n: {**painted, "level.png": png(8_192, n)}, RUN, "67108864"
    )
    cut = 'world.spawn { sprite = { image = "sheet.png", cell_px = 1 } }'
    yield from edge(
        "Frames or tiles",
        "frames",
        256,
        lambda n: {**game(start=f"{FLAT} {cut}"), "sheet.png": png(256, n)},
        RUN,
        "65536",
    )

    row = "Aseprite's JSON"
    yield from edge(row, "frames in clips", 4_000, repeating_sheet, RUN, "4000000")
    yield past(row, "size", {**repeating_sheet(1), "sheet.json": Sparse(256 * MIB + 1)}, RUN, "268435456")

    row = "Sprites in view"
    yield from edge(
        row,
        "sketches",
        200_000,
        lambda n: sketch(f'for _ = 1, {n} do canvas.draw {{ shape = "box" }} end'),
        TEST,
    )
    yield from edge(row, "copies", 4 * MILLION, lambda n: sketch(COPIES % n), TEST)
    row = "Points in a polygon"
    star = """local points = {}
        for own = 1, n do
            points[own] = V(math.cos(own / n * 6.283), math.sin(own / n * 6.283), 0) * (9 + own % 2)
        end
        world.spawn { polygon = points, body = "dynamic" }"""
    yield sized(row, "points", 4_096, star, FLAT)
    yield sized(row, "text", 4_096, 'world.spawn { text = string.rep("a", n) }', FLAT)
    yield from edge("Rules for a layer", "count", 255, side_view, RUN)
    bent = 'world.spawn { sprite = ring.bend_image("dot.png", { inner_radius_px = 9, outer_radius_px = n }) }'
    yield sized("A picture on a ring", "a bent image", 2_048, bent, FLAT, DOT)
    row, recipe = "Planets in a system", {"side.toml": side_view(1)["side.toml"]}
    planets = "rules.planets = { n, n } test.expect(#universe.system(rules, 0, 0).planets, n)"
    yield sized(row, "planets", 64, planets, RULES, recipe)
    search = "universe.systems(rules, { near = position(5e5, 5e5), within_m = (n - 1) * 5e5 })"
    yield sized(row, "squares", 100, search, RULES, recipe, "10000")
    yield from maps()
    yield from views()
