"""Measures streaming against its goals, and prints a Markdown table. `./dev bench` runs it."""

import argparse
import json
import subprocess


def figures(*command: str) -> dict[str, float]:
    line = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    print(f"{' '.join(command)}\n  {line.strip()}", flush=True)
    result: dict[str, float] = json.loads(line)
    return result


def row(name: str, measured: str, goal: str, is_met: bool) -> str:
    return f"| {name} | {measured} | {goal} | {'met' if is_met else 'MISSED'} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--generation", required=True, help="the built `generation` example")
    parser.add_argument(
        "--size", default="320x180", help="the picture; small by default, to suit a software GPU"
    )
    arguments = parser.parse_args()

    generation = figures(arguments.generation)
    short, long = (
        figures("karst", "bench", "fly", "--km", km, "--size", arguments.size) for km in ("2", "20")
    )

    one, two = generation["chunks_a_second_on_one"], generation["chunks_a_second_on_two"]
    near, far = short["peak_rss_mb"], long["peak_rss_mb"]
    median, slow = long["engine_cpu_ms_median"], long["engine_cpu_ms_p99"]
    rows = [
        "| Figure | Measured | Goal | |\n| --- | --- | --- | --- |",
        row(
            "Peak memory, 20 km to 2 km",
            f"{far:.0f} / {near:.0f} MB = {far / near:.2f}",
            "1.10 at most",
            far <= 1.1 * near,
        ),
        row(
            "Frame thread, 99th percentile to median",
            f"{slow:.2f} / {median:.2f} ms = {slow / median:.2f}",
            "under 2, or under 4 ms",
            slow < max(2 * median, 4),
        ),
        row(
            "Chunks a second, two threads to one",
            f"{two:.0f} / {one:.0f} = {two / one:.2f}",
            "1.7 at least",
            two >= 1.7 * one,
        ),
    ]
    print("", *rows, sep="\n")


if __name__ == "__main__":
    main()
