"""The sections on saves and tests, scene files, input files and settings."""

import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

from limits.case import MIB, Case, Cases, Files, Sparse, edge, option, padded, past
from limits.formats import TRIANGLE_OBJ
from limits.luau import EMPTY, RUN, TEST, counted, game, sized, tests

SAVE = f"{RUN} --save save.karst"
PLAY = f"{RUN} --input input.txt"


def claim_a_huge_part(folder: Path) -> None:
    subprocess.run(["karst", *SAVE.split()], cwd=folder, check=True, capture_output=True)
    with closing(sqlite3.connect(folder / "save.karst")) as database, database:
        database.execute("UPDATE parts SET size = ?", (10**12,))


def saves() -> Cases:
    yield counted("Saves of a game", "count", 1_000, "app.save { slot = `s{n}` }", per_tick=50)
    yield sized("A slot's name", "length", 64, 'app.save { slot = string.rep("a", n - 3) .. "_-9" }')
    yield past("A slot's name", "other signs", game(tick='app.save { slot = "../a" }'), RUN, "letters")
    row = "One part of a save"
    yield Case(row, "reading", EMPTY, SAVE, 1, "damaged", prepare=claim_a_huge_part)
    yield past(row, "writing", game(start="state.large = buffer.create(1e9 + 1)"), SAVE, "1000000000")
    asks = 'for own = 1, n do if own % 2 == 0 then app.save {} else input.bind("a", "Q") end end'
    yield sized("Saves, loads", "requests", 100, asks)
    yield from edge("One test", "ticks", 216_000, lambda n: tests(case=f"test.step({n})"), TEST)
    yield from edge(
        "One test", "calls", 10**6, lambda n: tests(case=f'for _ = 1, {n} do test.hold("a", 1) end'), TEST
    )


def scene(text: str) -> Files:
    return {**EMPTY, "scenes/main.toml": text}


def family(ancestors: int) -> Files:
    return scene(
        "[objects.o0]\n" + "".join(f'[objects.o{own + 1}]\nparent = "o{own}"\n' for own in range(ancestors))
    )


def scenes() -> Cases:
    yield from edge("Scene file", "bytes", 256 * MIB, lambda n: scene(padded("[objects.a]\n#", n)), RUN)
    yield from edge("Ancestors of", "in a file", 63, family, RUN, "its own parents")


def played(text: str) -> Files:
    return {**EMPTY, "input.txt": text}


def actions(count: int) -> Files:
    return played("".join(f"0 a{own} 1\n" for own in range(count)))


def inputs() -> Cases:
    yield from edge("File", "bytes", 256 * MIB, lambda n: played(padded("0 jump 1 #", n)), PLAY)
    row = "Player numbers"
    yield from edge(row, "the highest", 10**6, lambda n: played(f"0 {n}:jump 1"), PLAY)
    yield past(row, "0", played("0 0:jump 1"), PLAY, "1 to 1000000")
    # They join after the run has ended, so this times only the reading.
    yield Case(
        row,
        "all of them",
        lambda: played("".join(f"9 {own}:joined 1\n" for own in range(2, 10**6 + 1))),
        PLAY,
    )
    yield from edge("Different actions", "count", 100_000, actions, PLAY)
    yield from edge("An action's name", "bytes", 100, lambda n: played(f"0 {'a' * n} 1"), PLAY)
    yield from edge("A value", "most", 10**9, lambda n: played(f"0 look_yaw {n} forward {n}"), PLAY)
    yield from edge("A value", "least", 10**9, lambda n: played(f"0 look_pitch -{n}"), PLAY)
    yield past("A value", "NaN", played("0 forward nan"), PLAY, "not a number")


def titled(title: str) -> Files:
    return {**EMPTY, "karst.toml": f'[window]\ntitle = "{title}"\n'}


def crowd_the_folder(folder: Path) -> None:
    for group in range(500):
        (folder / str(group)).mkdir()
        for number in range(1_000):
            (folder / str(group) / str(number)).touch()


def settings() -> Cases:
    yield Case("Files and folders", "past the limit", EMPTY, "check .", 1, "500000", prepare=crowd_the_folder)
    yield from edge(
        "karst.toml", "bytes", MIB, lambda n: {**EMPTY, "karst.toml": padded("format = 1\n", n)}, RUN
    )
    yield past("karst.toml", "a terabyte", {**EMPTY, "karst.toml": Sparse(MIB * MIB)}, RUN, "limit")
    yield from edge("A text value", "bytes", 4_096, lambda n: titled("a" * n), RUN, "one line of text")
    yield past("A text value", "a control character", titled("a\\u001b"), RUN, "title")

    shot = "run . --headless --screenshot out.png --size {}"
    yield from option(
        "Side of a window", EMPTY, shot, ["16384x1", "1x16384"], ["16385x1", "1x16385", "0x1"], "16,?384"
    )
    ends = [",".join([own] * 5) for own in ("1e9", "-1e9")]
    outside = [",".join("-1.001e9" if own == place else "0" for own in range(5)) for place in range(5)]
    yield from option(
        "Each number of",
        EMPTY,
        shot.format("64x64") + " --camera {}",
        ends,
        [*outside, "nan,0,0,0,0"],
        "camera",
    )

    row, model = "A benchmark's", {"m.obj": TRIANGLE_OBJ}
    quits = game(tick="app.quit()")
    yield from option(
        row, quits, "bench game . --size 64x64 --frames {}", ["10000000"], ["10000001", "0"], "frames"
    )
    flat = game(start='terrain.generate { preset = "flat" }')
    fly = "bench fly . --size 64x64 --frames 1 --set render.view_distance_m=250 --km {}"
    yield from option(row, flat, fly, ["100000"], ["100001"], "km")
    yield from option(
        row,
        model,
        "bench scene m.obj --size 64x64 --frames 1 --turn {}",
        ["-360", "360"],
        ["-361", "361"],
        "turn",
    )
