"""The section "UI and sound"."""

import struct
import wave
from array import array
from functools import partial
from io import BytesIO
from pathlib import Path

from limits.case import MIB, ROOT, Case, Cases, Files, Sparse, edge
from limits.formats import png, wav
from limits.luau import EMPTY, TEST, counted, drawn, game, holds, ranged, tests

FONT = ROOT / "games/orbit/assets/font.ttf"
CLICK: Files = {"a.wav": wav(4_800)}
PLAY = game(start='sound.play { file = "a.wav" }')
MIX = "run . --headless --sound out.wav --ticks"
# What one voice of `hum` adds to the mix is the unit that voices are counted in.
VOICES = """
    local count = ({ [0] = 1, [60] = %d, [61] = %d })[time.tick] or 0
    for _ = 1, count do sound.play { file = "hum.wav" } end"""


def screen(body: str) -> Files:
    return {**tests(case="test.step()"), **game(draw=body)}


def nested(depth: int) -> Files:
    """The innermost has so many round it."""
    add = "local function add(n) if n > 0 then ui.panel({}, function() add(n - 1) end) end end"
    return screen(f"{add} add({depth + 1})")


def styled(key: str, units: int) -> Files:
    return screen(f'ui.panel({{ {key} = {units} }}, function() ui.label("a") ui.label("b") end)')


def hum() -> bytes:
    """Half a second at one low level."""
    out = BytesIO()
    with wave.open(out, "wb") as own:
        own.setparams((1, 2, 48_000, 0, "NONE", ""))
        own.writeframes(struct.pack("<h", 100) * 24_000)
    return out.getvalue()


def voices_heard(folder: Path) -> float:
    with wave.open(str(folder / "out.wav")) as own:
        left = array("h", own.readframes(own.getnframes()))[::2]
    return float(left[60_000] / left[12_000])


def widgets() -> Cases:
    row = "Widgets on"
    yield from edge(row, "labels", 5_000, lambda n: screen(f'for _ = 1, {n} do ui.label("a") end'), TEST)
    yield from edge(
        row,
        "buttons",
        2_500,
        lambda n: screen(f'for _ = 1, {n} do ui.button {{ text = "a" }} end'),
        TEST,
        "5000",
    )
    yield from edge(row, "nesting", 32, nested, TEST)
    yield holds(
        "A widget's text",
        "a million characters",
        'test.expect_text("éa") assert(not pcall(test.expect_text, "ab"))',
        game(draw='ui.label(string.rep("é", 1999) .. "a" .. string.rep("b", 1e6))'),
    )
    for key in ("width", "height", "gap", "padding", "corner", "border", "text_size"):
        yield from edge("A length in", key, 10_000, partial(styled, key), TEST)

    large = """
        ui.theme { height = 64 }
        ui.image { image = "wide.png" }
        for code = 33, 126 do
            for _, size in { 700, 900, 10000 } do
                ui.label(string.char(code), { text_size = size, anchor = "center" })
            end
        end"""
    rows = ("Text as drawn", "Glyphs in a frame", "An image, or")
    yield drawn(rows, "far past", game(draw=large), lambda: {"wide.png": png(16_384, 512)})
    players = "".join(f"0 {own}:joined 1\n" for own in range(1, 41))
    yield Case(
        "Views of a split",
        "40 players",
        {
            **game(draw='ui.label("a")', join='camera.follow(world.spawn { shape = "box" })'),
            "input.txt": players,
        },
        "run . --headless --ticks 2 --input input.txt --screenshot out.png --size 64x64",
    )
    in_font = screen('ui.label("a", { font = "a.ttf" })')
    yield from edge(
        "Font file", "bytes", 128 * MIB, lambda n: {**in_font, "a.ttf": Sparse(n, FONT.read_bytes())}, TEST
    )


def sounds() -> Cases:
    yield from edge("Sound file", "bytes", 512 * MIB, lambda n: {**PLAY, "a.wav": wav(n)}, f"{MIX} 10")
    yield Case(
        "Sound file", "ADPCM", {**PLAY, "a.wav": wav(4_800, codec=2)}, f"{MIX} 10", says="warning.*a.wav"
    )
    yield Case(
        "Sounds that play",
        "20,000 at once",
        {**game(tick=VOICES % (10_000, 10_000)), "hum.wav": hum()},
        f"{MIX} 90",
        check=lambda folder, _: abs(voices_heard(folder) - 128) < 3,
    )
    yield counted("Loops", "loops", 1_000, 'sound.play { file = "a.wav", loops = true }', files=CLICK)
    yield counted("Loops", "groups", 64, "sound.set_volume(`group {n}`, 0.5)")
    for key, least in (("volume", 0), ("pitch", 0.05)):
        yield ranged("volume", key, least, 16, f'sound.play {{ file = "a.wav", {key} = x }}', "", CLICK)
    ends = (
        'for _, x in { 0.05, 16 } do sound.play { file = "a.wav", pitch = x, volume = 16, loops = true } end'
    )
    yield Case("volume", "mixed at both ends", {**game(start=ends), **CLICK}, f"{MIX} 60")
    yield Case(
        "--sound",
        "an hour and a minute",
        EMPTY,
        f"{MIX} 219600",
        check=lambda folder, _: 0 <= (folder / "out.wav").stat().st_size - 3_600 * 48_000 * 4 < 100,
    )


def cases() -> Cases:
    yield from widgets()
    yield from sounds()
