"""The measures that parts of the castle share, and the layers that each is built in."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from towers import scene
from towers.geometry import Mesh

# The court is at height 0. These are the floors above it, and the moat.
GROUND_FLOOR, UPPER_FLOOR, WATER, BED = 0.6, 10.2, -0.6, -3.0
# From the middle of the island to the outer faces of its walls.
ISLAND_X, ISLAND_Y = 22.0, 14.0
WEST_TOWER, EAST_TOWER = (-11.0, 5.0), (12.0, 5.0)
# From the middle of each tower to the inner and the outer face of its walls.
WEST_WALLS, EAST_WALLS = (5.0, 5.8), (3.9, 4.7)


@dataclass
class Part:
    solid: Mesh = field(default_factory=Mesh)
    decor: Mesh = field(default_factory=Mesh)
    """Seen, but not solid."""
    trinkets: Mesh = field(default_factory=Mesh)
    """The same, and too fine for a lightmap."""
    barrier: Mesh = field(default_factory=Mesh)
    """Solid, but not seen."""

    def at(self, x: float = 0, y: float = 0, z: float = 0, turn_deg: float = 0) -> "Part":
        layers = self.solid, self.decor, self.trinkets, self.barrier
        return Part(*(mesh.at(x, y, z, turn_deg) for mesh in layers))

    def inside(self, facing_deg: float, distance: float) -> "Part":
        """See `Mesh.inside`."""
        return self.at(turn_deg=facing_deg - 90).at(y=distance)


@contextmanager
def part(name: str) -> Iterator[Part]:
    """Makes an object of each layer that was used, named so that Karst knows its role."""
    made = Part()
    yield made
    if made.solid.faces:
        scene.add_mesh(name, made.solid)
    if made.decor.faces:
        scene.add_mesh(f"nocollision_{name}", made.decor)
    if made.trinkets.faces:
        scene.add_mesh(f"{name}_trinkets", made.trinkets, solid=False, bake="probes")
    if made.barrier.faces:
        scene.add_mesh(f"collision_{name}", made.barrier)
