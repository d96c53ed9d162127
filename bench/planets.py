"""Measures 2D and planets against their goals, and prints a Markdown table. `./dev bench` runs it."""

import json
import resource
import shutil
import subprocess
import tempfile
from pathlib import Path
from statistics import median
from typing import Any

from fly import figures, row

HERE = Path(__file__).parent
TICKS_A_PLANET = 30
FACTORY_TICKS = 1200


def variant(scratch: Path, name: str) -> str:
    """A copy of the sample, with another main script."""
    game = scratch / name
    shutil.copytree(HERE.parent / "games" / "orbit", game)
    shutil.copy(HERE / "orbit" / f"{name}.luau", game / "main.luau")
    return str(game)


def cpu_s() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def headless(game: str, ticks: int) -> tuple[float, dict[str, Any]]:
    """The CPU time of a run, and its state."""
    stats, before = Path(game) / "stats.json", cpu_s()
    words = ["--headless", "--ticks", str(ticks), "--set", "threads=1", "--stats", str(stats)]
    subprocess.run(["karst", "run", game, *words], check=True)
    return cpu_s() - before, json.loads(stats.read_text())["state"]


def factory(game: str) -> str:
    (short_s, _), (long_s, state) = (headless(game, ticks) for ticks in (FACTORY_TICKS, 2 * FACTORY_TICKS))
    tick_ms = 1000 * (long_s - short_s) / FACTORY_TICKS
    return row(
        f"A tick of {state['machines']:,} machines and {state['items']:,} items",
        f"{tick_ms:.2f} ms: {1000 / 60 / tick_ms:.1f} times real time",
        "2 at least",
        tick_ms <= 1000 / 120,
    )


def flight(game: str) -> str:
    own = figures("karst", "bench", "game", game, "--frames", "20000", "--size", "640x360")
    usual, slow = own["engine_cpu_ms_median"], own["engine_cpu_ms_p99"]
    return row(
        f"Frame thread over a flight of {own['frames']:,} frames, 99th percentile to median",
        f"{slow:.2f} / {usual:.2f} ms = {slow / usual:.2f}",
        "under 2, or under 4 ms",
        slow < max(2 * usual, 4),
    )


def memory(game: str) -> str:
    few, many = (
        figures("karst", "bench", "game", game, "--frames", str(TICKS_A_PLANET * count), "--size", "320x180")[
            "peak_rss_mb"
        ]
        for count in (10, 100)
    )
    measured = f"{many:.0f} / {few:.0f} MB = {many / few:.2f}"
    return row("Peak memory, 100 planets to 10", measured, "1.10 at most", many <= 1.1 * few)


def sprites() -> list[str]:
    counts = ("10000", "100000")
    runs = [[figures("karst", "bench", "sprites", n, "--frames", "20") for n in counts] for _ in range(3)]
    rows = []
    for name, field in (("frame", "frame_ms_median"), ("engine CPU", "engine_cpu_ms")):
        few, many = (median(run[index][field] for run in runs) for index in (0, 1))
        measured = f"{many:.2f} / {few:.2f} ms = {many / few:.1f}"
        rows.append(row(f"100,000 sprites to 10,000, {name}", measured, "11 at most", many <= 11 * few))
    return rows


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        rows = [
            *sprites(),
            factory(variant(scratch, "factory")),
            flight(variant(scratch, "flight")),
            memory(variant(scratch, "planets")),
        ]
    print("", "| Figure | Measured | Goal | |\n| --- | --- | --- | --- |", *rows, sep="\n")


if __name__ == "__main__":
    main()
