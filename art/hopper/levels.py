"""Turns the sketches in `maps/` into the game's paintings, which have one pixel for each tile."""

import re
from pathlib import Path

import numpy as np

from hopper.palette import rgb
from hopper.pixels import blank, write_png

MAPS = Path(__file__).parent / "maps"
GROUND = {
    "#": "grass",
    "%": "rock",
    "@": "cloud",
    "H": "ladder",
    "^": "spikes",
    "(": "bush_left",
    ")": "bush_right",
    "+": "fence",
    ">": "arrow",
    "m": "mushrooms",
    "x": "blue_crystal",
    "y": "violet_crystal",
    "|": "vine",
}
MARKS = {
    "F": "frog",
    "*": "firefly",
    "b": "beetle",
    "v": "bat",
    "P": "flag",
    "s": "spring",
    "c": "crumble",
    "i": "torch",
    "T": "tree",
    "t": "toadstool",
    "G": "goal",
}
SLOPES = {"/": "rising", "\\": "falling"}
WALL, WATER, PLANK, AIR = ":", "~", "=", "."


def cell(rows: list[str], x: int, y: int) -> str:
    """Past its edges, a drawing goes on as it is there."""
    return rows[min(max(y, 0), len(rows) - 1)][min(max(x, 0), len(rows[0]) - 1)]


class Sketch:
    """A drawing in characters. A second one, after a blank line, shows where the back wall is."""

    def __init__(self, path: Path) -> None:
        front, _, back = path.read_text().partition("\n\n")
        self.rows, self.back = front.split(), back.split()
        # A painting has one more tile all round.
        self.width, self.height = len(self.rows[0]) + 2, len(self.rows) + 2

    def at(self, x: int, y: int) -> str:
        return cell(self.rows, x, y)

    def ground(self, x: int, y: int, chance: float) -> str | None:
        here, above, below = self.at(x, y), self.at(x, y - 1), self.at(x, y + 1)
        if here in SLOPES:
            return f"{GROUND[below]}_{SLOPES[here]}"
        if above in SLOPES:
            return f"{GROUND[here]}_under_{SLOPES[above]}"
        if here == PLANK:
            if self.at(x - 1, y) != PLANK:
                return "plank_left"
            return "plank" if self.at(x + 1, y) == PLANK else "plank_right"
        if here == AIR and below == "#" and chance < 0.8:
            return "flower" if chance < 0.35 else "tuft"
        if here == AIR and above == "%" and chance < 0.35:
            return "stalactite"
        return GROUND.get(here)

    def layers(self, x: int, y: int, chance: float) -> dict[str, str | None]:
        here = self.at(x, y)
        depth = "water" if self.at(x, y - 1) == WATER else "waves"
        return {
            "back": "wall" if self.back and cell(self.back, x, y) == WALL else None,
            "ground": self.ground(x, y, chance),
            "water": depth if here == WATER else None,
            "marks": MARKS.get(here),
        }


def write_levels(game: Path) -> None:
    kinds = re.findall(r'(\w+) = \{\s*color = "#(\w{6})"', (game / "kinds.luau").read_text())
    colours = {name: rgb(int(code, 16)) for name, code in kinds}
    for path in sorted(MAPS.glob("*.txt")):
        sketch = Sketch(path)
        chances = np.random.default_rng(1).random((sketch.height, sketch.width))
        paintings = {layer: blank(sketch.width, sketch.height) for layer in sketch.layers(0, 0, 1)}
        for (y, x), chance in np.ndenumerate(chances):
            for layer, kind in sketch.layers(x - 1, y - 1, float(chance)).items():
                if kind:
                    paintings[layer][y, x] = colours[kind]
        folder = game / "levels" / path.stem
        folder.mkdir(parents=True, exist_ok=True)
        for layer, painting in paintings.items():
            write_png(folder / f"{layer}.png", painting)
