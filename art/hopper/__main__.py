"""Rewrites `games/hopper/assets` and `games/hopper/levels`: `PYTHONPATH=art python -m hopper`."""

from build import ROOT, write_file
from hopper import backdrops, landmarks, props, sounds, terrain
from hopper.aseprite import write_sprite
from hopper.creatures import bat, beetle, firefly
from hopper.fixtures import flag, spring, torch
from hopper.font import write_font
from hopper.frog import frog
from hopper.levels import write_levels
from hopper.logo import logo
from hopper.pixels import write_png
from hopper.tiles import tiles
from hopper.tune import music

ASSETS = ROOT / "games/hopper/assets"
CORNER_RADII = {terrain.grass: 4, terrain.rock: 4, terrain.cloud: 4, terrain.wall: 6}
PLATFORMS = props.raft, props.beam, props.hub, props.crumble, props.crate
SCENERY = landmarks.goal, landmarks.tree, landmarks.toadstool, *backdrops.ALL


def main() -> None:
    ASSETS.mkdir(parents=True, exist_ok=True)
    for painter, radius in CORNER_RADII.items():
        write_png(ASSETS / f"{painter.__name__}.png", terrain.autotiles(painter, radius))
    for draw in tiles, logo, props.panel, *PLATFORMS, *SCENERY:
        write_png(ASSETS / f"{draw.__name__}.png", draw())
    for animate in frog, beetle, bat, firefly, flag, spring, torch:
        write_sprite(ASSETS / f"{animate.__name__}.png", animate())
    for make in *sounds.ALL, music:
        write_file(ASSETS / f"{make.__name__}.wav", make)
    write_font(ASSETS / "pixels.ttf")
    write_levels(ASSETS.parent)


main()
