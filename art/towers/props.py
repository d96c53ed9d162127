"""What the game's scripts use, and what can be pushed about. Each becomes an entity."""

from towers import furniture, scene
from towers.east_tower import TOP_FLOOR
from towers.geometry import Mesh, about, polar
from towers.masonry import spaced
from towers.materials import DRESSED, GOLD, IRON, PLANKS, RED, TIMBER
from towers.plan import EAST_TOWER, GROUND_FLOOR, UPPER_FLOOR, WATER, WEST_TOWER, WEST_WALLS, part
from towers.west_tower import BRIDGE_DOOR, DOOR

WORLD = Mesh()
WEST, EAST = WORLD.at(*WEST_TOWER), WORLD.at(*EAST_TOWER)


def key() -> None:
    mesh = Mesh()
    bow = ((0.1, -0.015), (0.1, 0.015), (0.06, 0.015), (0.06, -0.015), (0.1, -0.015))
    mesh.at(z=0.17, tip_deg=90).lathe(GOLD, bow, 10)
    mesh.beam(GOLD, (0, 0, -0.25), (0, 0, 0.09), 0.028)
    for z in (-0.22, -0.14):
        mesh.box(GOLD, (0, 0.1), about(0.02), about(0.045, z))
    scene.add_mesh("blueprint_key", mesh, EAST.at(1.8, 1.9, GROUND_FLOOR + 1.25).frame, body="kinematic")


def goblets() -> None:
    mesh = Mesh()
    cup = ((0, -0.15), (0.09, -0.15), (0.02, -0.11), (0.02, -0.02), (0.09, 0.04), (0.11, 0.16), (0, 0.06))
    mesh.lathe(GOLD, cup, 10)
    data = scene.mesh_data("goblet", mesh)
    places = (
        WORLD.at(18.4, -2.4, 1.1),
        WORLD.at(-8.5, 12.3, 0.9),
        WEST.at(-4, 0, GROUND_FLOOR + 1.1),
        WEST.at(-0.2, 1.7, UPPER_FLOOR + 1.1),
        EAST.at(*polar(45, 5, TOP_FLOOR + 0.9)),
    )
    for place in places:
        scene.add("goblet", data, place.frame, blueprint="blueprints/goblet", body="kinematic")


def door() -> None:
    """Its origin is at its hinge."""
    mesh = Mesh()
    leaf = mesh.at(DOOR.width / 2, z=-DOOR.sill)
    leaf.prism(PLANKS, DOOR.outline(), about(0.1))
    for z in (1.1, 2.6):
        leaf.box(IRON, about(DOOR.width - 0.1), about(0.13), about(0.12, z))
    leaf.box(GOLD, about(0.16, 0.62), about(0.15), about(0.26, 1.75))
    hinge = WEST.side(270, WEST_WALLS[0]).at(-DOOR.width / 2, -0.08, DOOR.sill)
    scene.add_mesh("door", mesh, hinge.frame, body="kinematic", behaviour="behaviours/door", swing_deg=100)


def portcullis() -> None:
    mesh = Mesh()
    for x in spaced(BRIDGE_DOOR.width + 0.1, 7):
        mesh.beam(IRON, (x, 0, 0.15), (x, 0, 3.3), 0.06, "")
        mesh.at(x).lathe(IRON, ((0, 0), (0.04, 0.16)), 4, False)
    for i in range(7):
        mesh.box(IRON, about(BRIDGE_DOOR.width + 0.1), about(0.09), about(0.06, 0.4 + 0.42 * i))
    slot = WEST.side(0, sum(WEST_WALLS) / 2).at(z=UPPER_FLOOR)
    scene.add_mesh("portcullis", mesh, slot.frame, body="kinematic", lift_m=2.3)


def lever() -> None:
    with part("lever_mount") as mount:
        base = mount.at(*WEST_TOWER, UPPER_FLOOR).inside(0, WEST_WALLS[0]).at(-2.4, z=1.2).solid
        base.box(DRESSED, about(0.5), (-0.12, 0), about(0.8))
        base.box(IRON, about(0.2), (-0.2, -0.12), about(0.4))
    mesh = Mesh()
    handle = mesh.at(tip_deg=35)
    handle.beam(TIMBER, (0, 0, 0), (0, 0, 0.6), 0.06)
    handle.at(z=0.65).lathe(RED, ((0, -0.08), (0.07, -0.04), (0.07, 0.04), (0, 0.08)), 8)
    properties: dict[str, scene.Property] = {"behaviour": "behaviours/lever", "raises": "portcullis"}
    scene.add_mesh("lever", mesh, base.at(y=-0.16).frame, body="kinematic", solid=False, **properties)


def beacon() -> None:
    with part("brazier") as brazier:
        stand = brazier.at(*EAST_TOWER, TOP_FLOOR)
        stand.solid.lathe(DRESSED, ((0.8, 0), (0.8, 0.2), (0.45, 0.4), (0.45, 0.8)), 8, False)
        stand.solid.lathe(IRON, ((0.45, 0.8), (0.95, 1.1), (1, 1.25), (0.9, 1.25), (0, 1.1)), 12)
        for angle in range(0, 360, 30):
            stand.trinkets.beam(IRON, polar(angle, 0.94, 1.2), polar(angle, 1.1, 1.7), 0.05, "f")
    wood, fire = Mesh(), Mesh()
    furniture.logs(wood, 0.85)
    furniture.blaze(fire, 1.1)
    frame = stand.solid.at(z=1.25).frame
    scene.add_mesh("beacon", wood, frame, behaviour="behaviours/beacon")
    scene.add_mesh("beacon_fire", fire, frame, visible=False, solid=False, body="kinematic")


def cargo() -> None:
    barrel, crate = scene.mesh_data("barrel", furniture.barrel()), scene.mesh_data("crate", furniture.crate())
    store = EAST.at(z=GROUND_FLOOR)
    for x, y in ((3.2, -0.9), (3.2, -0.05), (2.5, -1.7), (-0.9, 3.2), (-0.05, 3.25)):
        scene.add("barrel", barrel, store.at(x, y, 0.45).frame)
    for x, y, z, turn in ((0.4, -3.2, 0.4, 0), (1.3, -3, 0.4, 25), (0.8, -3.1, 1.2, 10), (-3.2, 0.9, 0.4, 5)):
        scene.add("crate", crate, store.at(x, y, z, turn).frame)
    for x, y, z in ((-5, -5.6, 0.41), (-4.1, -5.9, 0.41), (-4.55, -5.75, 1.22)):
        scene.add("loose_crate", crate, WORLD.at(x, y, z, 20 * x).frame, body="dynamic")
    for x, y, z, tip in ((5.2, -9.5, 0.46, 0), (5.6, -8.6, 0.46, 0), (8, -20, WATER + 0.2, 90)):
        scene.add("loose_barrel", barrel, WORLD.at(x, y, z, 30, tip).frame, body="dynamic")


def build() -> None:
    for make in (key, goblets, door, portcullis, lever, beacon, cargo):
        make()
