"""Rewrites the ground textures and the games' assets: `python art/build.py [NAME...]`."""

import sys
import zlib
from collections.abc import Callable
from pathlib import Path

import numpy as np

import effects
import funfair
import ground
import homestead
import items
import meadow
import surfaces
from arrays import Floats, Rng
from beacon import flame
from broadleaves import birch, bush
from buggy import car, wheel
from cargo import barrel, crate
from conifers import fir, spruce
from frames import panel, slot
from glb import write_glb
from hero import hero
from homestead_cabin import cabin
from homestead_glow import Lamp, write_lamp
from icons import icons
from limestone import rock
from mesh import Mesh
from music import music
from picture import write_png
from rig import Figure
from sound import write_wav
from stones import boulder, cairn
from texture import write_ground
from wolf import wolf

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
    cairn: 400,
    flame: 80,
}

Maker = Callable[[Rng], Mesh | Figure | Lamp | Floats]
GAME_FILES: dict[tuple[str, str], tuple[Maker, ...]] = {
    ("valley", "glb"): (
        hero,
        wolf,
        items.staff,
        items.torch,
        items.apple,
        items.firewood,
        items.mushroom,
        cabin,
        homestead.fence,
        homestead.signpost,
        homestead.jetty,
        homestead.bench,
        homestead.woodpile,
        homestead.lantern,
    ),
    ("valley", "png"): (icons, panel, slot),
    ("valley", "wav"): (
        effects.step,
        effects.swing,
        effects.hit,
        effects.bite,
        effects.howl,
        effects.pickup,
        effects.eat,
        effects.ignite,
        effects.splash,
        effects.dig,
        effects.click,
        music,
    ),
    ("playground", "glb"): (
        hero,
        car,
        wheel,
        crate,
        barrel,
        funfair.turntable,
        funfair.hoop,
        funfair.star,
        funfair.beach_ball,
        funfair.palm,
    ),
    ("playground", "png"): (surfaces.floor, surfaces.bricks, surfaces.bricks_height, surfaces.splat),
    ("playground", "wav"): (
        effects.thud,
        effects.pop,
        effects.engine,
        effects.jump,
        effects.zap,
        effects.whistle,
    ),
    ("starter", "wav"): (effects.pickup,),
}


def seeded(name: str) -> Rng:
    """Each asset has its own stream, so that editing one leaves the others as they are."""
    return np.random.default_rng(zlib.crc32(name.encode()))


def write_file(path: Path, make: Maker) -> None:
    made = make(seeded(make.__name__))
    path.parent.mkdir(parents=True, exist_ok=True)
    if isinstance(made, Mesh | Figure):
        write_glb(path, made)
    elif isinstance(made, Lamp):
        write_lamp(path, made)
    elif path.suffix == ".png":
        write_png(path, made)
    else:
        write_wav(path, made)
    print(f"{path.relative_to(ROOT)}: {path.stat().st_size} bytes")


def main(only: list[str]) -> None:
    files = [
        (ROOT / "games" / game / "assets" / f"{make.__name__}.{suffix}", make)
        for (game, suffix), makers in GAME_FILES.items()
        for make in makers
    ]
    known = {make.__name__ for make in GROUNDS} | {make.__name__ for make in TRIANGLE_BUDGETS}
    known |= {path.stem for path, _ in files}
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
    for path, make in files:
        if path.stem in wanted:
            write_file(path, make)


if __name__ == "__main__":
    main(sys.argv[1:])
