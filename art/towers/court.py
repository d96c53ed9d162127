"""The curtain wall with its turrets and gatehouse, and the court inside it."""

from itertools import pairwise

from towers import furniture
from towers.bridges import GATE_Y
from towers.geometry import Mesh, Span, about, level, rectangle
from towers.masonry import corbels, doorway, merlons, slit, spire, surround, wall
from towers.materials import COBBLES, CREAM, DRESSED, FOOTING, GRASS, IRON, RED, STONE, TILE, TIMBER
from towers.plan import BED, ISLAND_X, ISLAND_Y, Part, part

WALL_TOP, WALL_THICKNESS = 2.8, 0.9
GATE_WIDTH, GATE_DEPTH, GATE_TOP = 6.0, 3.6, 5.9


def curtain(side: Mesh, length: float) -> None:
    x = about(length)
    side.box(STONE, x, (0, WALL_THICKNESS), (-0.1, WALL_TOP), "")
    side.box(DRESSED, x, (-0.1, WALL_THICKNESS + 0.1), (WALL_TOP, WALL_TOP + 0.16))
    side.at(turn_deg=-90).prism(FOOTING, ((0, BED), (1, BED), (0.12, 0.4), (0, 0.5)), x, "")
    merlons(side, length, round(length / 1.7), WALL_TOP + 0.16)


def turret(tower: Mesh, radius: float, height: float, loopholes: tuple[float, ...]) -> None:
    tower.lathe(FOOTING, ((radius + 0.9, BED), (radius + 0.14, 0.4), (radius, 0.52)))
    tower.lathe(STONE, ((radius, 0.52), (radius, height - 1.9)))
    tower.lathe(
        DRESSED, ((radius, height - 1.9), (radius + 0.32, height - 1.5), (radius + 0.32, height - 1.3))
    )
    tower.lathe(STONE, ((radius + 0.32, height - 1.3), (radius + 0.32, height)))
    spire(tower, TILE, radius + 0.85, (height, height + 2.3 * radius))
    for facing in loopholes:
        side, hole = tower.side(facing, radius), slit(0, height - 4.2)
        side.prism(IRON, hole.outline(), (-0.02, 0), "f")
        surround(side, hole)


def gatehouse(gate: Part) -> None:
    front = gate.solid
    arch = doorway(3, 0.04, 2.6, 0.2)
    wall(front, (GATE_WIDTH, GATE_WIDTH), GATE_DEPTH, (-0.3, GATE_TOP), (arch,))
    front.box(FOOTING, about(GATE_WIDTH), (-0.1, GATE_DEPTH), (BED, -0.3), "f")
    middle = front.at(y=GATE_DEPTH / 2)
    for facing in (0, 180):
        flank = rectangle(about(GATE_DEPTH), (-0.3, GATE_TOP))
        middle.side(facing, GATE_WIDTH / 2).face(STONE, [(x, 0, z) for x, z in flank])
    middle.box(STONE, about(GATE_WIDTH + 0.1), about(GATE_DEPTH + 0.8), (GATE_TOP, GATE_TOP + 0.6))
    for facing in (90, 270):
        corbels(middle.side(facing, GATE_DEPTH / 2), 5.6, 7, GATE_TOP, 0.38)
        merlons(middle.side(facing, GATE_DEPTH / 2 + 0.4), GATE_WIDTH, 5, GATE_TOP + 0.6)
    for x in (-3.9, 3.9):
        turret(front.at(x, 0.5), 1.6, 6.8, ())
        furniture.banner(gate.decor.at(x, -1.1, 4.6), 0.95, x > 0)
    furniture.torch(gate.at(y=GATE_DEPTH / 2).inside(0, arch.width / 2).at(z=2.2))


def lawn(mesh: Mesh, x: Span, y: Span) -> None:
    kerb = rectangle((x[0] - 0.2, x[1] + 0.2), (y[0] - 0.2, y[1] + 0.2))
    mesh.loft(DRESSED, level(kerb, 0), level(rectangle(x, y), 0.1), "")
    mesh.face(GRASS, level(rectangle(x, y), 0.1))


def well(place: Part) -> None:
    place.solid.lathe(STONE, ((1, 0), (1, 0.75)), 12)
    rim = ((1, 0.75), (1.08, 0.75), (1.08, 0.9), (0.72, 0.9), (0.72, 0.2))
    place.solid.lathe(DRESSED, rim, 12)
    place.solid.lathe(IRON, ((0.72, 0.2), (0, 0.2)), 12)
    for x in about(1.8):
        place.solid.beam(TIMBER, (x, 0, 0.9), (x, 0, 2.5), 0.15, "")
    place.decor.beam(TIMBER, (-1.1, 0, 1.7), (1.1, 0, 1.7), 0.12)
    place.decor.beam(CREAM, (0, 0, 0.2), (0, 0, 1.7), 0.03, "")
    spire(place.solid, TILE, 1.4, (2.5, 3.9), 8)


def stall(place: Part) -> None:
    """A striped awning over a table."""
    furniture.table(place.at(turn_deg=90), 2.6, 0.9)
    for x, y in rectangle(about(3.2), about(2)):
        place.solid.beam(TIMBER, (x, y, 0), (x, y, 2.5 + 0.3 * y), 0.1, "f")
    for i, (left, right) in enumerate(pairwise(0.45 * i - 1.8 for i in range(9))):
        for (y0, z0), (y1, z1) in pairwise(((-1.3, 1.95), (-1.3, 2.2), (0, 2.47), (1.1, 2.9))):
            corners = ((left, y0, z0), (right, y0, z0), (right, y1, z1), (left, y1, z1))
            place.decor.face(CREAM if i % 2 else RED, corners)


def build() -> None:
    with part("curtain_wall") as walls:
        curtain(walls.solid.side(90, ISLAND_Y), 2 * ISLAND_X - 3)
        for way in (-1, 1):
            curtain(walls.solid.side(90 - 90 * way, ISLAND_X), 2 * ISLAND_Y - 3)
            curtain(walls.solid.side(270, ISLAND_Y).at(way * (ISLAND_X + 1.5) / 2), ISLAND_X - 4.5)
            for y in (-1, 1):
                turret(
                    walls.solid.at(way * (ISLAND_X - 0.4), y * (ISLAND_Y - 0.4)),
                    2.1,
                    6,
                    (90 * y, 90 - 90 * way),
                )
    with part("gatehouse") as gate:
        gatehouse(gate.at(y=GATE_Y))
    with part("court") as court:
        court.solid.face(COBBLES, level(rectangle(about(2 * ISLAND_X - 1), about(2 * ISLAND_Y - 1)), 0))
        lawn(court.solid, (-19, -6.5), (-12, -7))
        lawn(court.solid, (7, 19), (-12, -5.5))
        lawn(court.solid, (-3, 5), (8.5, 12.2))
        well(court.at(0.5, -2))
        stall(court.at(18.6, -2.4, turn_deg=-90))
