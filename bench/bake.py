"""Measures `karst bake` beside Cycles, on a farm, and at ten times the texels."""

import argparse
import json
import math
import socket
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Any

CORNELL = Path(__file__).parents[2] / "shared/corpus/obj/cornell/CornellBox-Original.obj"
# A point and its normal: on the floor, the ceiling, the three walls and the tops of both boxes.
CORNELL_POINTS = [
    (-0.5, 0, 0.6, 0, 1, 0),
    (0.6, 0, -0.6, 0, 1, 0),
    (0.6, 1.99, 0.5, 0, -1, 0),
    (0.4, 1.2, -1.04, 0, 0, 1),
    (1, 1.2, 0, -1, 0, 0),
    (-1.005, 0.5, 0.6, 1, 0, 0),
    (0.33, 0.6, 0.38, 0, 1, 0),
    (-0.33, 1.2, -0.29, 0, 1, 0),
]
THREADS = 2
SAMPLES, REFERENCE_SAMPLES = 128, 1024
ROUNDS = 3


def in_turn(seconds: Callable[[int], float], *cases: int) -> list[float]:
    """Each case's median. They take turns, so that a slow minute of the machine falls on all."""
    rounds = [[seconds(case) for case in cases] for _ in range(ROUNDS)]
    return [statistics.median(times) for times in zip(*rounds, strict=True)]


class Bench:
    def __init__(self, folder: Path, difference: str) -> None:
        self.folder, self.difference = folder, difference

    def karst(self, level: Path, name: str, *options: object) -> tuple[float, str]:
        command = ["karst", "bake", level, "--fresh", "--noise=0", "--out", self.folder / name, *options]
        started = time.perf_counter()
        run = subprocess.run(list(map(str, command)), check=True, capture_output=True, text=True)
        return time.perf_counter() - started, run.stdout

    def compared(self, name: str, reference: str) -> Any:
        return json.loads(
            subprocess.check_output([self.difference, self.folder / name, self.folder / reference])
        )

    def cycles(self, level: Path, side: int, points: list[Any]) -> Any:
        result = self.folder / "cycles.json"
        job = {"level": str(level), "side": side, "threads": THREADS, "result": str(result), "points": points}
        job |= {"samples": SAMPLES, "reference_samples": REFERENCE_SAMPLES}
        script = Path(__file__).with_name("cycles.py")
        blender = ["blender", "--background", "--factory-startup", "--python-exit-code", "1"]
        subprocess.run(
            [*blender, "--python", script, "--", json.dumps(job)], check=True, stdout=subprocess.DEVNULL
        )
        return json.loads(result.read_text())

    def density_for(self, level: Path, texels: int) -> float:
        density = 8.0
        for _ in range(4):
            self.karst(level, "own", f"--density={density}", "--samples=32")
            density *= math.sqrt(texels / self.compared("own", "own")["texels"])
        return density

    def race(self, level: Path, side: int, points: list[Any]) -> None:
        cycles = self.cycles(level, side, points)
        plain = [
            f"--density={self.density_for(level, cycles['texels'])}",
            "--no-denoise",
            f"--threads={THREADS}",
        ]
        probes = [f"--probe={','.join(map(str, point))}" for point in points]
        self.karst(level, "reference", *plain, f"--samples={REFERENCE_SAMPLES}")
        printed = (
            self.karst(level, "own", plain[0], f"--samples={REFERENCE_SAMPLES}", *probes)[1] if points else ""
        )
        print(f"{level.name}: Cycles, {cycles['texels']} texels, {SAMPLES} samples:", end=" ")
        print(f"error {cycles['error']:.2%} in {cycles['seconds']:.2f} s")
        for samples in (16, 32, 64, 128, 256, 512):
            seconds, _ = self.karst(level, "own", *plain, f"--samples={samples}")
            own = self.compared("own", "reference")
            print(
                f"  Karst, {own['texels']} texels, {samples} samples: error {own['error']:.2%} in {seconds:.2f} s"
            )
            if own["error"] <= cycles["error"]:
                print(f"  Karst is no worse in 1/{cycles['seconds'] / seconds:.1f} of the time")
                break
        for line, wanted in zip(printed.splitlines(), cycles["lux"], strict=True):
            ratios = (float(own) / other for own, other in zip(line.split(), wanted, strict=True))
            print(f"  {line} lux, over Cycles':", *(f"{ratio:.3f}" for ratio in ratios))

    def farm(self, level: Path, workers: int) -> float:
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        farm = f"--farm=nats://127.0.0.1:{port}"
        server = ["nats-server", "-js", "-a", "127.0.0.1", "-p", str(port), "-sd", str(self.folder / "nats")]
        with ExitStack() as running:
            for command in [server] + [["karst", "bake", "worker", farm, "--threads=1"]] * workers:
                process = running.enter_context(subprocess.Popen(command, stderr=subprocess.DEVNULL))
                running.callback(process.kill)
                time.sleep(1)
            return self.karst(level, "farm", farm, "--density=6", "--samples=256")[0]

    def scaling(self, level: Path) -> None:
        def local(*options: str) -> float:
            return self.karst(level, "own", *options)[0]

        def texels(density: int) -> int:
            local(f"--density={density}", "--samples=32")
            return int(self.compared("own", "own")["texels"])

        one, two = in_turn(lambda workers: self.farm(level, workers), 1, 2)
        print(f"One worker {one:.1f} s, two {two:.1f} s: {one / two:.2f} times faster")
        one, two = in_turn(
            lambda threads: local(f"--threads={threads}", "--density=6", "--samples=256"), 1, 2
        )
        print(f"One local thread {one:.1f} s, two {two:.1f} s: {one / two:.2f} times faster")
        few, many = in_turn(lambda density: local(f"--density={density}", "--samples=32"), 5, 21)
        print(f"{texels(21) / texels(5):.1f} times the texels take {many / few:.1f} times as long")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--difference", required=True, help="karst-bake's example of that name")
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder), parser.parse_args().difference)
        if CORNELL.exists():
            bench.race(CORNELL, 192, CORNELL_POINTS)
        else:
            print(f"The Cornell box is skipped: there is no {CORNELL}")
        bench.race(bench.folder / "gallery.glb", 160, [])
        bench.scaling(bench.folder / "gallery.glb")


if __name__ == "__main__":
    main()
