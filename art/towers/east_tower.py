"""The octagonal tower: a storeroom, a guardroom with a winding stair, and the beacon's open lantern."""

from math import cos, pi, tan

from mathutils import Vector

from towers import furniture
from towers.geometry import UP, Mesh, level, polar, polygon
from towers.masonry import buttress, corbels, doorway, merlons, slit, spire, storey, string_course, window
from towers.materials import BLUE, COBBLES, FOOTING, GREEN, PLANKS, RED, RED_RUG, SLATE, STONE
from towers.plan import EAST_TOWER, EAST_WALLS, GROUND_FLOOR, UPPER_FLOOR, Part, part
from towers.stairs import doorstep, flight, railing
from towers.west_tower import BRIDGE_DOOR, DOOR

INNER, OUTER = EAST_WALLS
STORE_CEILING, TOP_FLOOR = 5.6, 19.8
# From the middle of the tower to the inner edge of the stair, and to the gallery's parapet.
WELL, GALLERY = 2.4, 5.9
FACINGS = range(0, 360, 45)
SIDE = 2 * tan(pi / 8)
"""The length of an octagon's side, for each metre of its apothem."""


def corner(number: int, apothem: float, z: float) -> Vector:
    """Counted clockwise from the north side of the bridge's door, as the stair climbs."""
    return polar(157.5 - 45 * number, apothem / cos(pi / 8), z)


def walls(tower: Mesh) -> None:
    store = {225: (DOOR,), 270: (window(0, 1.3, 1.9, 3.5),), 180: (slit(0, 2.2),), 315: (slit(0, 2.2),)}
    tall = (window(0, 1.7, 11.3, 14.2),)
    guardroom = {180: (BRIDGE_DOOR, window(0, 1.2, 15.6, 17)), 225: tall, 270: tall, 315: tall}
    guardroom |= {facing: (slit(0, z),) for facing, z in ((90, 13.9), (45, 15.5), (0, 17))}
    storey(tower, 8, EAST_WALLS, (0, STORE_CEILING), store)
    tower.lathe(STONE, ((OUTER, STORE_CEILING), (OUTER, UPPER_FLOOR - 0.2)), 8, False)
    storey(tower, 8, EAST_WALLS, (UPPER_FLOOR - 0.2, TOP_FLOOR), guardroom)
    tower.lathe(FOOTING, ((OUTER + 0.3, 0), (OUTER + 0.3, 0.3), (OUTER, 0.55)), 8, False)
    string_course(tower, 8, OUTER, UPPER_FLOOR - 0.6)
    for facing in FACINGS:
        stages = ((1.2, 3.4), (0.8, 8)) if facing in (135, 180) else ((1.2, 3.4), (0.8, 8), (0.45, 15))
        buttress(tower.side(facing + 22.5, OUTER / cos(pi / 8) - 0.15), 0, 0.7, stages)
    tower.face(COBBLES, level(polygon(8, INNER), GROUND_FLOOR))
    tower.face(PLANKS, level(polygon(8, INNER), STORE_CEILING)[::-1])
    tower.face(PLANKS, level(polygon(8, INNER), UPPER_FLOOR))


def stairs(east: Part) -> None:
    heights = [UPPER_FLOOR + (TOP_FLOOR - UPPER_FLOOR) * i / 6 for i in range(7)]
    for i in range(6):
        outer, inner, rail = (
            [corner(j, apothem, heights[j]) for j in (i, i + 1)] for apothem in (INNER, WELL, WELL + 0.1)
        )
        flight(east, outer, inner)
        railing(east, rail[0] + 0.1 * UP, rail[1] + 0.1 * UP, i == 0)
    # The top floor is open over the last two flights.
    deck = [(6, INNER), (6, WELL), (5, WELL), (4, WELL), *((i, INNER) for i in range(4, -2, -1))]
    east.solid.slab(PLANKS, [corner(*at, 0).xy for at in deck], (TOP_FLOOR - 0.3, TOP_FLOOR))
    guard = [corner(*at, TOP_FLOOR) for at in ((5, WELL - 0.1), (4, WELL - 0.1), (4, INNER))]
    railing(east, corner(6, WELL - 0.1, TOP_FLOOR), guard[0])
    railing(east, guard[0], guard[1], False)
    railing(east, guard[1], guard[2], False)
    doorstep(east.at(turn_deg=-45).at(y=-OUTER), 2.8, GROUND_FLOOR)


def lantern(east: Part) -> None:
    tower = east.solid.at(z=TOP_FLOOR)
    parapet = ((GALLERY, -0.4), (GALLERY, 0.8), (GALLERY - 0.35, 0.8), (GALLERY - 0.35, 0), (OUTER, 0))
    tower.lathe(STONE, ((OUTER, -0.4), *parapet), 8, False)
    # The arches' sills are just off the floor, so that they are holes in their walls and not notches.
    storey(
        tower, 8, (INNER, INNER + 0.55), (0, 5.4), {facing: (doorway(2.3, 0.02, 2.9),) for facing in FACINGS}
    )
    tower.lathe(STONE, ((OUTER, 0), (INNER + 0.55, 0)), 8, False)
    for facing in FACINGS:
        corbels(tower.side(facing, OUTER), SIDE * OUTER, 4, -0.4, 1.1)
        merlons(tower.side(facing, GALLERY), SIDE * (GALLERY - 0.1), 3, 0.8, 0.35)
    spire(tower, SLATE, 5.5, (5.4, 15.4), 24)
    furniture.pennant(east.trinkets.at(z=TOP_FLOOR + 16, turn_deg=15), RED, 4.2)


def store(room: Part) -> None:
    for y in (-1.3, 1.3):
        furniture.joists(room.at(y=y), 2 * INNER, 1, 1, STORE_CEILING - GROUND_FLOOR)
    furniture.table(room.at(1.9, 1.9, turn_deg=45), 2.2, 0.9)
    furniture.candle(room.trinkets.at(2.5, 1.4, 0.8))
    furniture.torch(room.inside(45, INNER).at(z=2.4), 2500)
    furniture.weapon_rack(room.inside(135, INNER))
    furniture.banner(room.inside(90, INNER).decor.at(z=4.3), 1, True)


def guardroom(room: Part) -> None:
    furniture.rug(room.at(turn_deg=45), RED_RUG, 3.6, 3.6)
    furniture.table(room.at(0.4, -2.8, turn_deg=90), 2, 0.9)
    furniture.weapon_rack(room.inside(0, INNER))
    furniture.chandelier(room.at(z=TOP_FLOOR - 0.3 - UPPER_FLOOR), 4.4, 3000)
    for x, paint in ((-1, BLUE), (0, RED), (1, GREEN)):
        furniture.shield(room.inside(45, INNER).trinkets.at(x, z=1.6), paint)


def build() -> None:
    with part("east_tower") as whole:
        east = whole.at(*EAST_TOWER)
        walls(east.solid)
        stairs(east)
        lantern(east)
        furniture.banner(east.decor.side(270, OUTER).at(z=9.1), 1.15, True)
    with part("store") as room:
        store(room.at(*EAST_TOWER, GROUND_FLOOR))
    with part("guardroom") as room:
        guardroom(room.at(*EAST_TOWER, UPPER_FLOOR))
