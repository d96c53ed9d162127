"""Measures blocks against their goals, and prints a Markdown table. `./dev bench` runs it."""

import argparse
from pathlib import Path

from fly import figures, row


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--meshing", required=True, help="the built `meshing` example")
    parser.add_argument(
        "--size", default="160x90", help="the picture; small by default, to suit a software GPU"
    )
    arguments = parser.parse_args()

    own = figures(arguments.meshing)
    game = str(Path(__file__).parent / "blocks")
    near, far = (
        figures("karst", "bench", "fly", game, "--km", km, "--size", arguments.size)["peak_rss_mb"]
        for km in ("2", "20")
    )

    ratio = own["block_mesh_us"] / own["karst_us"]
    size = own["bytes_a_block"]
    print(
        "",
        "| Figure | Measured | Goal | |\n| --- | --- | --- | --- |",
        row(
            "Meshing, `block-mesh` to Karst",
            f"{own['block_mesh_us']:.0f} / {own['karst_us']:.0f} µs = {ratio:.1f}",
            "3 at least",
            ratio >= 3,
        ),
        row("Bytes for each block loaded in full", f"{size:.2f}", "under 1", size < 1),
        row(
            "Peak memory, 20 km to 2 km",
            f"{far:.0f} / {near:.0f} MB = {far / near:.2f}",
            "1.10 at most",
            far <= 1.1 * near,
        ),
        sep="\n",
    )


if __name__ == "__main__":
    main()
