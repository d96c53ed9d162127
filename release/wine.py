"""Exports each sample for Windows, and checks under Wine that a recording made here gives the same `state_hash`."""

import argparse
import json
import os
import random
import subprocess
import tempfile
import tomllib
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TICKS = 1200


def random_input(game: Path) -> str:
    settings = game / "karst.toml"
    bound = tomllib.loads(settings.read_text()).get("input", {}) if settings.exists() else {}
    actions = sorted(
        {"forward", "right", "jump", *bound} - {"pause", "menu"} - {own for own in bound if own.isdigit()}
    )
    dice = random.Random(game.name)
    lines = [
        f"{tick} {dice.choice(actions)} {dice.choice([0, 1])} look_yaw {dice.uniform(-90, 90):.3f}"
        for tick in range(0, TICKS, 7)
    ]
    return "\n".join(["0 forward 1", *lines])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("player", type=Path, help="karst-player.exe")
    player = parser.parse_args().player.resolve()
    with tempfile.TemporaryDirectory() as scratch:
        work = Path(scratch)
        environment = {
            **os.environ,
            "WINEPREFIX": str(work / "wine"),
            "WINEDEBUG": "-all",
            "WINEPATH": f"Z:{work}",
        }

        def run(*words: str | Path) -> None:
            subprocess.run(words, cwd=work, env=environment, check=True, stdin=subprocess.DEVNULL)

        def state_hash(*words: str | Path) -> str:
            run(*words, "--headless", "--stats", "stats.json")
            return str(json.loads((work / "stats.json").read_text())["state_hash"])

        run(
            "x86_64-w64-mingw32-gcc-posix",
            "-shared",
            ROOT / "release/process_prng.c",
            "-o",
            "bcryptprimitives.dll",
        )
        differing = []
        for game in sorted(own for own in (ROOT / "games").iterdir() if own.is_dir()):
            (work / "input.txt").write_text(random_input(game))
            run("karst", "export", game, "--out", "out", "--player", player, "--plain-textures")
            exe = f"out/{game.name}/{game.name}.exe"
            own = state_hash(
                "karst", "run", game, "--input", "input.txt", "--ticks", str(TICKS), "--record", "run.txt"
            )
            whole = state_hash("wine", exe, "--input", "run.txt")
            # The first half on Linux, and the rest in two goes on Windows, through one save.
            saved = ["--input", "input.txt", "--save", f"{game.name}.karst", "--ticks"]
            state_hash("karst", "run", game, *saved, str(TICKS // 2))
            resumed = [state_hash("wine", exe, *saved, str(TICKS // 4)) for _ in range(2)][-1]
            print(f"{game.name}: {own} on Linux, {whole} under Wine, {resumed} from a save", flush=True)
            differing += [game.name] if len({own, whole, resumed}) > 1 else []
        run("wineserver", "--wait")
    if differing:
        raise SystemExit(f"error: these play differently on Windows: {', '.join(differing)}")


if __name__ == "__main__":
    main()
