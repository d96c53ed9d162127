"""The square keep: a tall hall, and the library over it."""

from random import Random

from towers import furniture
from towers.geometry import Mesh, about, level, rectangle
from towers.masonry import (
    Arch,
    buttress,
    corbels,
    doorway,
    merlons,
    slit,
    spire,
    storey,
    string_course,
    window,
)
from towers.materials import (
    BLUE,
    BLUE_RUG,
    CREAM,
    DRESSED,
    FOOTING,
    GREEN,
    IRON,
    MARBLE,
    PLANKS,
    PLASTER,
    RED,
    RED_RUG,
    SLATE,
    STONE,
    TILE,
    TIMBER,
)
from towers.plan import GROUND_FLOOR, UPPER_FLOOR, WEST_TOWER, WEST_WALLS, Part, part
from towers.stairs import doorstep, flight, railing

INNER, OUTER = WEST_WALLS
HALL_CEILING, LIBRARY_CEILING, WALL_TOP = UPPER_FLOOR - 0.4, 15.6, 16.8
DOOR = doorway(1.8, GROUND_FLOOR, 2.7)
BRIDGE_DOOR = doorway(1.8, UPPER_FLOOR, UPPER_FLOOR + 2)
# From the middle of the tower to the stairs, which climb its east and north walls.
STAIR = 3.4


def walls(tower: Mesh) -> None:
    hall = {
        270: (DOOR, window(-3.1, 2, 2, 6.2), window(3.1, 2, 2, 6.2), window(0, 1.2, 6.2, 7.4)),
        180: (window(-2.4, 2.9, 1.6, 5.8), window(2.4, 2.9, 1.6, 5.8)),
        90: (slit(-4.1, 6.6),),
        0: (slit(-2.5, 4.6), slit(2.5, 6.6)),
    }
    pair = (window(-2.6, 1.9, 11.2, 13.2), window(2.6, 1.9, 11.2, 13.2))
    library = {
        270: pair,
        180: (window(-2.7, 2.4, 11, 13), window(2.7, 2.4, 11, 13)),
        90: (window(0, 1.4, 11.6, 13.2),),
        0: (BRIDGE_DOOR,),
    }
    storey(tower, 4, WEST_WALLS, (0, UPPER_FLOOR - 0.2), hall)
    storey(tower, 4, WEST_WALLS, (UPPER_FLOOR - 0.2, WALL_TOP), library, PLASTER)
    tower.lathe(FOOTING, ((OUTER + 0.3, 0), (OUTER + 0.3, 0.3), (OUTER, 0.55)), 4, False)
    string_course(tower, 4, OUTER, UPPER_FLOOR - 0.6)
    for facing in range(0, 360, 90):
        for x in (-5.2, 5.2, 0) if facing == 90 else (-5.2, 5.2):
            buttress(tower.side(facing, OUTER), x, 0.9, ((0.95, 3.4), (0.55, 8)))


def top(west: Part) -> None:
    tower, edge = west.solid, OUTER + 0.5
    parapet = ((OUTER, WALL_TOP), (edge, WALL_TOP), (edge, 17.9), (edge - 0.45, 17.9), (edge - 0.45, 17.3))
    tower.lathe(STONE, (*parapet, (0, 17.3)), 4, False)
    for facing in range(0, 360, 90):
        corbels(tower.side(facing, OUTER), 9, 9, WALL_TOP, 0.48)
        merlons(tower.side(facing, edge), 9, 6, 17.9)
        turret = tower.side(facing, OUTER + 0.2).at(OUTER + 0.2)
        turret.lathe(DRESSED, ((0, 13.9), (0.6, 14.6), (0.65, 15), (1, 15.3), (1.05, 15.7), (1.3, 16)), 12)
        turret.lathe(STONE, ((1.3, 16), (1.3, 20)), 12)
        spire(turret, TILE, 1.75, (20, 24), 12)
        dormer = tower.side(facing, 4.4).at(z=0.6)
        dormer.prism(DRESSED, ((-0.7, 19), (0.7, 19), (0.7, 21), (0, 22), (-0.7, 21)), (0, 2.4), "f")
        dormer.prism(
            SLATE,
            ((-0.95, 20.6), (0, 21.9), (0.95, 20.6), (0.95, 20.8), (0, 22.2), (-0.95, 20.8)),
            (-0.2, 2.6),
        )
        light = Arch(0, 0.6, 19.9, 20.7)
        dormer.prism(IRON, light.outline(), (-0.02, 0), "f")
    tower.lathe(STONE, ((4.7, 17.3), (4.7, 18.5)), 4, False)
    spire(tower, SLATE, 5.1, (18.5, 30), 4)
    furniture.pennant(west.trinkets.at(z=30.6, turn_deg=15), RED, 3.6)


def floors(west: Part) -> None:
    whole = about(2 * INNER)
    west.solid.face(MARBLE, level(rectangle(whole, whole), GROUND_FLOOR))
    west.solid.face(PLANKS, level(rectangle(whole, whole), LIBRARY_CEILING)[::-1])
    for x, y in ((whole, (-INNER, STAIR)), ((-INNER, -STAIR), (STAIR, INNER))):
        west.solid.face(PLANKS, level(rectangle(x, y), UPPER_FLOOR))
        west.solid.face(PLANKS, level(rectangle(x, y), HALL_CEILING)[::-1])
    west.solid.box(TIMBER, (-STAIR, INNER), (STAIR, STAIR + 0.06), (HALL_CEILING - 0.1, UPPER_FLOOR))
    furniture.joists(west.at(y=-0.7), 2 * INNER, 9.6, 4, HALL_CEILING)
    for aside in (-4.4, 0, 4.4):
        furniture.joists(west.at(aside, turn_deg=90), 2 * INNER, 1, 1, LIBRARY_CEILING)


def stairs(west: Part) -> None:
    low, half, high = GROUND_FLOOR, (GROUND_FLOOR + UPPER_FLOOR) / 2, UPPER_FLOOR
    flight(
        west, ((STAIR, -STAIR, low), (STAIR, STAIR, half)), ((INNER, -STAIR, low), (INNER, STAIR, half)), low
    )
    west.solid.box(STONE, (STAIR, INNER), (STAIR, INNER), (low, half), "f")
    flight(west, ((STAIR, STAIR, half), (-STAIR, STAIR, high)), ((STAIR, INNER, half), (-STAIR, INNER, high)))
    rail = STAIR + 0.15
    railing(west, (rail, -STAIR + 0.3, low + 0.3), (rail, rail, half + 0.1))
    railing(west, (rail, rail, half + 0.1), (-STAIR + 0.1, rail, high), False)
    railing(west, (-STAIR + 0.1, STAIR - 0.1, high), (INNER - 0.1, STAIR - 0.1, high))
    doorstep(west.at(y=-OUTER), 3.2, low)


def hall(room: Part) -> None:
    furniture.rug(room.at(-0.3, 0.2), RED_RUG, 5.2, 5.6)
    furniture.fireplace(room.inside(90, INNER).at(-0.9), 7.2)
    furniture.chandelier(room.at(-0.3, 0.5, HALL_CEILING - GROUND_FLOOR), 4.2, 4000)
    for x, z, is_blue in ((-3.7, 6.4, True), (1.9, 4.7, False)):
        furniture.banner(room.inside(90, INNER).decor.at(x, z=z), 1.35, is_blue)
    for x, z, paint in ((-2.4, 2.9, BLUE), (-1.2, 2.3, RED), (0, 1.7, GREEN)):
        furniture.shield(room.inside(0, STAIR).trinkets.at(x, z=z), paint)
    furniture.table(room.at(-4.1, 0), 3, 1)
    furniture.table(room.at(-3.3, 0), 2.6, 0.34, 0.46)
    for y in (-1, 1):
        furniture.candle(room.trinkets.at(-4.1, y, 0.8))
    furniture.chair(room.at(-3.6, 3.7, turn_deg=40), RED)
    furniture.chair(room.at(1.9, 3.9, turn_deg=-25), BLUE)
    furniture.torch(room.inside(0, INNER).at(4.1, z=2.6))


def library(room: Part) -> None:
    rng = Random(1)
    furniture.rug(room.at(-0.3, -0.6), BLUE_RUG, 6, 5.4)
    for facing, x, width in ((0, 3.3, 2.6), (180, 0, 1.8), (270, 0, 2.2)):
        furniture.bookcase(room.inside(facing, INNER).at(x), width, rng)
    desk = room.at(0.6, 1.9, turn_deg=90)
    furniture.table(desk, 2.4, 1)
    furniture.chair(room.at(0.6, 2.75), GREEN)
    furniture.candle(desk.trinkets.at(0.2, -0.9, 0.8))
    desk.trinkets.at(turn_deg=12).box(CREAM, about(0.4), about(0.62), (0.8, 0.85), "f")
    furniture.orrery(room.at(-2.6, -2.6))
    furniture.torch(room.inside(0, INNER).at(-2.4, z=2.6), 2000)
    for x in (-2.6, 2.6):
        furniture.banner(room.inside(90, INNER).decor.at(x, z=4.4), 1.1, x < 0)


def build() -> None:
    with part("west_tower") as whole:
        west = whole.at(*WEST_TOWER)
        walls(west.solid)
        top(west)
        floors(west)
        stairs(west)
        furniture.banner(west.decor.side(270, OUTER).at(z=15.2), 1.55)
    with part("hall") as room:
        hall(room.at(*WEST_TOWER, GROUND_FLOOR))
    with part("library") as room:
        library(room.at(*WEST_TOWER, UPPER_FLOOR))
