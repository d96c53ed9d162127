"""Runs each workload on Karst and on its peers, and prints the table of docs/performance.md."""

import argparse
import json
import subprocess
import sys
from pathlib import Path

from compare import FIELDS

WORKLOADS = ("lights", "crowd", "crowd-spin", "town", "town-turn", "sprites", "tiles")


def row(workload: str, options: list[str]) -> str:
    command = [sys.executable, str(Path(__file__).with_name("compare.py")), workload, "--json", *options]
    result = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout)
    peers = [figures for name, figures in result.items() if name.startswith(("Bevy", "LÖVE"))]
    cells = [
        f"{result['Karst'][field]:.4g} / {min(peer[field] for peer in peers):.4g} = {result['ratios'][field]:.1f}×"
        for field in FIELDS
    ]
    return f"| `{workload}` | {' | '.join(cells)} | {result['pixels_differing']:.2%} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other options go to compare.py.")
    _, options = parser.parse_known_args()
    print(
        "| Karst / peer | Frame, ms | Engine CPU, ms | Peak memory, MB | First frame, s | Pixels that differ |"
    )
    print("| --- | --- | --- | --- | --- | --- |", flush=True)
    for workload in WORKLOADS:
        print(row(workload, options), flush=True)


if __name__ == "__main__":
    main()
