"""Measures multiplayer against its goals, and prints a Markdown table. `./dev bench` runs it."""

import argparse
import json
import os
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

from fly import row

ARENA = str(Path(__file__).parent / "arena")
CROWDED_M, SPREAD_M = 6, 4000
# IP's and UDP's, for up to two packets in each snapshot.
HEADINGS_BYTES_A_SECOND = 28 * 2 * 20


def cpu_s(process: int) -> float:
    fields = Path(f"/proc/{process}/stat").read_text().rsplit(")", 1)[1].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def play(bots: str, count: int, seconds: int, spacing_m: int) -> dict[str, Any]:
    """What the bots saw, with the share of a core that the server took meanwhile."""
    with tempfile.TemporaryDirectory() as home:
        serve = ["karst", "serve", ARENA, "--listen", "127.0.0.1:0", "--set", "threads=1"]
        environment = {**os.environ, "XDG_DATA_HOME": home}
        with subprocess.Popen(serve, stderr=subprocess.PIPE, text=True, env=environment) as server:
            try:
                assert server.stderr
                address = next(line for line in server.stderr if "listening on" in line).split()[-1]
                words = [bots, ARENA, address, str(count), str(seconds), str(spacing_m)]
                with subprocess.Popen(words, stdout=subprocess.PIPE, text=True) as crowd:
                    assert crowd.stdout
                    crowd.stdout.readline()
                    before_s, began = cpu_s(server.pid), time.monotonic()
                    figures: dict[str, Any] = json.loads(crowd.stdout.readline())
                    figures["cores"] = (cpu_s(server.pid) - before_s) / (time.monotonic() - began)
            finally:
                server.kill()
    figures["kb_a_second"] = (figures["most_received_bytes"] / seconds + HEADINGS_BYTES_A_SECOND) / 1000
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bots", required=True, help="the example of that name")
    parser.add_argument("--seconds", type=int, default=60)
    options = parser.parse_args()
    crowd = play(options.bots, 64, options.seconds, CROWDED_M)
    few, many = (play(options.bots, count, options.seconds // 2, SPREAD_M) for count in (64, 256))
    calm, hits = 1 - crowd["corrections"] / crowd["ticks"], crowd["hits"] / crowd["shots"]
    ratio = many["cores"] / few["cores"]
    prompt, starts, backward = crowd["prompt_starts"], crowd["starts"], crowd["backward_steps"]
    rows = [
        row("Own moves shown in the next tick", f"{prompt} of {starts}", "All", prompt == starts),
        row("Ticks with no correction", f"{calm:.2%} of {crowd['ticks']:,}", "99%", calm >= 0.99),
        row("Shots that hit a running target", f"{hits:.1%} of {crowd['shots']}", "99%", hits >= 0.99),
        row(
            "Steps backward of that target",
            f"{backward}; 99% of its steps are within {crowd['unevenness_p99']:.0%} of even",
            "None",
            backward == 0,
        ),
        row(
            "The server, with 64 in sight of each other",
            f"{crowd['cores']:.2f} cores",
            "0.5",
            crowd["cores"] < 0.5,
        ),
        row(
            "Sent to the busiest of those",
            f"{crowd['kb_a_second']:.1f} kB/s; it sends {crowd['most_sent_bytes'] / options.seconds / 1000:.1f}",
            "25",
            crowd["kb_a_second"] < 25,
        ),
        row(
            "256 players 4 km apart, against 64",
            f"{many['cores']:.2f} / {few['cores']:.2f} cores = {ratio:.1f}; {many['kb_a_second']:.1f} kB/s each",
            "5",
            ratio <= 5,
        ),
    ]
    print("| Measure | Result | Goal |\n| --- | --- | --- |", *rows, sep="\n")


if __name__ == "__main__":
    main()
