"""Rewrites `games/orbit/assets`: `PYTHONPATH=art python -m orbit`."""

from build import ROOT, write_file
from hopper.aseprite import write_sprite
from hopper.pixels import write_png
from hopper.terrain import autotiles
from orbit import buildings, ground, heavens, interface, machines, plants, sounds
from orbit.astronaut import astronaut
from orbit.font import font
from orbit.items import items
from orbit.ship import flame, ship
from orbit.trim import trim
from orbit.tune import drift, music

ASSETS = ROOT / "games/orbit/assets"


def main() -> None:
    (ASSETS / "ground").mkdir(parents=True, exist_ok=True)
    for name, painter in ground.PAINTERS.items():
        write_png(ASSETS / "ground" / f"{name}.png", autotiles(painter, 4))
    for draw in trim, items, ship, plants.trees, *machines.ALL, *heavens.ALL, *interface.ALL:
        write_png(ASSETS / f"{draw.__name__}.png", draw())
    for animate in astronaut, flame, *buildings.ALL:
        write_sprite(ASSETS / f"{animate.__name__}.png", animate())
    for make in *sounds.ALL, music, drift:
        write_file(ASSETS / f"{make.__name__}.wav", make)
    (ASSETS / "font.ttf").write_bytes(font())


main()
