"""Rewrites the ground textures and the valley's models: `python art/build.py [NAME...]`."""

import sys
import zlib
from pathlib import Path

import numpy as np

import ground
import meadow
from arrays import Rng
from beacon import flame
from broadleaves import birch, bush
from conifers import fir, spruce
from glb import write_glb
from hiker import hiker_arm, hiker_body, hiker_leg
from limestone import rock
from stones import boulder, cairn
from texture import write_ground

ROOT = Path(__file__).resolve().parent.parent
GROUND_FOLDER = ROOT / "crates/karst-assets/ground"
MODEL_FOLDER = ROOT / "games/valley/assets"

GROUNDS = (ground.grass, rock, ground.sand, ground.snow)
TRIANGLE_BUDGETS = {
    spruce: 900,
    fir: 700,
    birch: 1200,
    bush: 200,
    boulder: 200,
    meadow.grass: 22,
    meadow.lupins: 70,
    meadow.daisies: 70,
    hiker_body: 2000,
    hiker_leg: 400,
    hiker_arm: 300,
    cairn: 400,
    flame: 80,
}


def seeded(name: str) -> Rng:
    """Each asset has its own stream, so that editing one leaves the others as they are."""
    return np.random.default_rng(zlib.crc32(name.encode()))


def main(only: list[str]) -> None:
    known = {make.__name__ for make in GROUNDS} | {make.__name__ for make in TRIANGLE_BUDGETS}
    if unknown := set(only) - known:
        sys.exit(f"no asset named {', '.join(sorted(unknown))}; choose from {', '.join(sorted(known))}")
    wanted = set(only) or known
    for folder in (GROUND_FOLDER, MODEL_FOLDER):
        folder.mkdir(parents=True, exist_ok=True)
    for paint in GROUNDS:
        if (name := paint.__name__) in wanted:
            write_ground(GROUND_FOLDER, name, paint(seeded(name)))
            print(f"{name}: colour and relief")
    for model, budget in TRIANGLE_BUDGETS.items():
        if (name := model.__name__) in wanted:
            mesh = model(seeded(name))
            if len(mesh.faces) > budget:
                sys.exit(f"{name} has {len(mesh.faces)} triangles, over its budget of {budget}")
            write_glb(MODEL_FOLDER / f"{name}.glb", mesh)
            print(f"{name}: {len(mesh.faces)} triangles")


if __name__ == "__main__":
    main(sys.argv[1:])
