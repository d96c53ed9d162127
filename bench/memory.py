"""Measures the memory log and the pools against their goals, and prints a Markdown table."""

import argparse
import json
import os
import re
import subprocess
import tempfile
from pathlib import Path

from fly import figures, row

HERE = Path(__file__).parent
GAMES = HERE.parent / "games"
SAMPLES = ("valley", "playground", "hopper", "orbit", "burrow")
UNITS = {"B": 1, "KiB": 2**10, "MiB": 2**20, "GiB": 2**30, "K": 1e3, "M": 1e6, "G": 1e9}
ROUNDS = 3


def cost(command: list[str]) -> tuple[float, float]:
    """CPU seconds on all threads and in all children, and peak megabytes."""
    child = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    if status != 0:
        raise SystemExit(f"{' '.join(command)} failed")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def in_turn(*commands: list[str]) -> list[float]:
    """The least CPU time of each."""
    rounds = [[cost(command)[0] for command in commands] for _ in range(ROUNDS)]
    return [min(times) for times in zip(*rounds, strict=True)]


def output(*command: str) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def amounts(pattern: str, text: str) -> float:
    return sum(float(number) * UNITS[unit] for number, unit in re.findall(pattern, text))


def sample(name: str, log: str, counting_ns: float) -> list[str]:
    replay = GAMES / name / "tests" / "win.txt"
    game = [str(GAMES / name), *(["--input", str(replay)] if replay.exists() else [])]
    frames = "60" if name in ("valley", "playground", "burrow") else "400"
    drawn = ["karst", "bench", "game", *game, "--size", "320x180", "--frames", frames]
    plain_s, logged_s = in_turn(drawn, [*drawn, "--memory-log", log])
    undrawn = ["karst", "run", *game, "--headless", "--ticks", "1800"]
    bare_s, bare_logged_s = in_turn(undrawn, [*undrawn, "--memory-log", log])
    churn = json.loads(output("karst", "mem", "report", log, "--churn", "--json"))
    counting = sum(own["count"] for own in churn if own["kind"] == "rust") * 1800 * counting_ns / 1e9 / bare_s
    added_ms = (bare_logged_s - bare_s) / 1.8
    return [
        row(
            f"`{name}`, drawn, logging on", f"{logged_s / plain_s - 1:+.1%}", "5%", logged_s < 1.05 * plain_s
        ),
        row(
            f"`{name}`, ticks alone, logging on",
            f"{bare_logged_s / bare_s - 1:+.0%}, or {added_ms:.2f} ms a tick",
            "5%",
            bare_logged_s < 1.05 * bare_s,
        ),
        row(f"`{name}`, ticks alone, logging off", f"{counting:+.2%}", "1%", counting < 0.01),
    ]


def churning(ticks: int) -> list[str]:
    return ["karst", "run", str(HERE / "churn"), "--headless", "--ticks", str(ticks)]


def beside_heaptrack(log: str, scratch: Path) -> list[str]:
    run = churning(600)
    plain_s, logged_s, traced_s = in_turn(
        run, [*run, "--memory-log", log], ["heaptrack", "-o", str(scratch / "peer"), *run]
    )
    share = (logged_s - plain_s) / (traced_s - plain_s)
    printed = output("heaptrack_print", str(next(scratch.glob("peer.*"))))
    theirs = amounts(r"peak heap memory consumption: ([\d.]+)(\w)", printed)
    ours = amounts(
        r"([\d.]+) (\w+)  (?:Rust's heap|Luau's objects|Luau's spare room)",
        output("karst", "mem", "report", log, "--at", "peak"),
    )
    return [
        row(
            f"Added to {plain_s:.2f} s of `bench/churn`, by the log and by heaptrack",
            f"{logged_s - plain_s:.2f} / {traced_s - plain_s:.2f} s = {share:.2f}",
            "0.33 at most",
            share <= 1 / 3,
        ),
        row(
            "Peak heap, by the log and by heaptrack",
            f"{ours / 1e6:.1f} / {theirs / 1e6:.1f} MB = {ours / theirs:.3f}",
            "within 2%",
            abs(ours / theirs - 1) <= 0.02,
        ),
    ]


def analyser(log: str) -> list[str]:
    def report(ticks: int) -> tuple[float, float]:
        cost([*churning(ticks), "--memory-log", log])
        return cost(["karst", "mem", "report", log])

    (short_s, short_mb), (long_s, long_mb) = report(600), report(6000)
    measured = f"{long_s:.2f} / {short_s:.2f} s; {long_mb:.0f} / {short_mb:.0f} MB"
    is_met = long_s < 11 * short_s and long_mb < 1.2 * short_mb
    return [row("A report on a log ten times as long", measured, "10 times, and the same memory", is_met)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pools", required=True, help="the built `pools` example")
    ns = figures(parser.parse_args().pools)
    measured = ", ".join(f"{name} {time:.1f}" for name, time in ns.items())
    rows = [
        row("Nanoseconds to take and free a block", measured, "pools first", ns["pooled"] < ns["mimalloc"])
    ]
    with tempfile.TemporaryDirectory() as folder:
        log = str(Path(folder) / "log")
        rows += beside_heaptrack(log, Path(folder)) + analyser(log)
        for name in SAMPLES:
            rows += sample(name, log, ns["counted"] - ns["system"])
    print("", "| Figure | Measured | Goal | |\n| --- | --- | --- | --- |", *rows, sep="\n")


if __name__ == "__main__":
    main()
