"""The high bridge between the towers, and the drawbridge with its causeway."""

from mathutils import Vector

from towers.geometry import Mesh, Point, about
from towers.masonry import Arch, corbels, merlons, spaced, voussoirs
from towers.materials import COBBLES, DRESSED, FOOTING, IRON, PLANKS, STONE, TIMBER
from towers.plan import BED, EAST_TOWER, EAST_WALLS, UPPER_FLOOR, WEST_TOWER, WEST_WALLS, Part, part

WEST_END, EAST_END = WEST_TOWER[0] + WEST_WALLS[1], EAST_TOWER[0] - EAST_WALLS[1]
GATE_Y, PIER_Y, BANK_Y = -15.6, -21.4, -28.5


def high_bridge(bridge: Part) -> None:
    length, deck = EAST_END - WEST_END, UPPER_FLOOR - 0.02
    arch = Arch(0, length - 1.6, 0, 3.2, 0)
    (west, east), (left, right) = about(length), about(arch.width)
    piers = ((right, 0), (east, 0), (east, deck - 0.3), (west, deck - 0.3), (west, 0), (left, 0))
    bridge.solid.prism(STONE, (*piers, *arch.curve()[::-1]), about(2.4))
    bridge.solid.box(COBBLES, (west, east), about(2.6), (deck - 0.3, deck), "f")
    for facing in (90, 270):
        side = bridge.solid.side(facing, 1.2)
        voussoirs(side, arch, 0.55)
        corbels(side, length, 13, deck - 0.3, 0.42)
        side.box(DRESSED, (west, east), (-0.52, 0), (deck - 0.3, deck - 0.05))
        side.box(STONE, (west, east), (-0.45, -0.1), (deck - 0.05, deck + 0.55), "f")
        merlons(side.at(y=-0.45), length, 9, deck + 0.55, 0.35)


def chain(mesh: Mesh, start: Point, end: Point) -> None:
    a, b = Vector(start), Vector(end)
    count = round((b - a).length / 0.22)
    for i in range(count):
        mesh.beam(IRON, a.lerp(b, i / count), a.lerp(b, (i + 1) / count), 0.04 if i % 2 else 0.08, "")


def drawbridge(way: Part) -> None:
    way.solid.at(turn_deg=90).box(PLANKS, (PIER_Y, GATE_Y), about(3.2), (-0.16, 0.04))
    for x in about(3.3):
        way.solid.beam(TIMBER, (x, PIER_Y + 0.02, 0), (x, GATE_Y, 0), 0.26)
        chain(way.trinkets, (x, PIER_Y + 0.4, 0.1), (x * 1.1, GATE_Y, 5))
    for y in spaced(5.4, 4):
        way.decor.box(IRON, about(3.1), about(0.12, y + (PIER_Y + GATE_Y) / 2), (0.04, 0.055), "f")


def causeway(way: Part) -> None:
    way.solid.box(FOOTING, about(4.4), (BANK_Y, PIER_Y), (BED - 0.2, 0), "")
    way.solid.box(COBBLES, about(4.4), (BANK_Y, PIER_Y), (0, 0.04), "f")
    for x in about(4.1):
        way.solid.box(STONE, about(0.4, x), (BANK_Y + 0.3, PIER_Y - 0.3), (0, 0.6), "")
        way.solid.box(DRESSED, about(0.52, x), (BANK_Y + 0.3, PIER_Y - 0.3), (0.6, 0.72))
        for y in (BANK_Y + 0.1, PIER_Y - 0.3):
            post = way.solid.at(x, y)
            post.lathe(STONE, ((0.35, -0.4), (0.35, 1.2)), 4, False)
            post.lathe(DRESSED, ((0.35, 1.2), (0.44, 1.25), (0.44, 1.36), (0, 1.62)), 4, False)


def build() -> None:
    with part("high_bridge") as bridge:
        high_bridge(bridge.at((WEST_END + EAST_END) / 2, WEST_TOWER[1]))
    with part("drawbridge") as way:
        drawbridge(way)
        causeway(way)
