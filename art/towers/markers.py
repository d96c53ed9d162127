"""What is not drawn: rooms, probes, triggers, the start, the sun and the camera."""

from math import radians, tan

import bpy

from towers import land, scene
from towers.bridges import EAST_END, GATE_Y, WEST_END
from towers.east_tower import STORE_CEILING, TOP_FLOOR
from towers.geometry import Mesh, about, polar, polygon
from towers.materials import STONE
from towers.plan import EAST_WALLS, GROUND_FLOOR, UPPER_FLOOR, WEST_WALLS
from towers.props import EAST, WEST, WORLD
from towers.west_tower import HALL_CEILING, LIBRARY_CEILING

SUN_FACING_DEG, SUN_HEIGHT_DEG, SUN_LUX = 211, 27, 80_000


def rooms() -> None:
    """Each tower's hull holds two rooms. The hall's is concave, to take in the doorway and its steps."""
    scene.add_cube_empty("room_west", WEST, about(16), (-9, 8), (-0.5, 34), title="The keep")
    edge, between = WEST_WALLS[0] + 0.4, UPPER_FLOOR - 0.2
    hall = Mesh()
    porch = ((-1.7, -edge), (-1.7, -7.2), (1.7, -7.2), (1.7, -edge))
    hall.slab(STONE, ((-edge, -edge), *porch, (edge, -edge), (edge, edge), (-edge, edge)), (0.3, between))
    scene.add_mesh("room_hall", hall, WEST.frame, title="The great hall")
    whole = about(2 * edge)
    scene.add_cube_empty(
        "room_library", WEST, whole, whole, (between, LIBRARY_CEILING + 0.3), title="The library"
    )

    for name, apothem, z, title in (
        ("room_east", 7.2, (-0.5, 39), "The beacon tower"),
        ("room_store", EAST_WALLS[0] + 0.4, (0.3, STORE_CEILING + 0.3), "The storeroom"),
        ("room_guardroom", EAST_WALLS[0] + 0.4, (UPPER_FLOOR - 0.3, TOP_FLOOR - 0.15), "The guardroom"),
    ):
        hull = Mesh()
        hull.slab(STONE, polygon(8, apothem), z)
        scene.add_mesh(name, hull, EAST.frame, title=title)


def probes() -> None:
    west, east = about(2 * WEST_WALLS[0] + 0.1), about(2 * EAST_WALLS[0] + 0.1)
    scene.add_cube_empty("probe_hall", WEST, west, west, (GROUND_FLOOR - 0.05, HALL_CEILING + 0.05))
    scene.add_cube_empty("probe_library", WEST, west, west, (UPPER_FLOOR - 0.05, LIBRARY_CEILING + 0.05))
    scene.add_cube_empty("probe_store", EAST, east, east, (GROUND_FLOOR - 0.05, STORE_CEILING + 0.05))
    scene.add_cube_empty("probe_guardroom", EAST, east, east, (UPPER_FLOOR - 0.05, TOP_FLOOR - 0.25))


def triggers() -> None:
    gate = "Nobody keeps the gate. Five gold goblets were left behind."
    scene.add_cube_empty("trigger_gate", WORLD, about(3), (GATE_Y + 1, GATE_Y + 3), (0, 3), hint=gate)
    span, deck = about(2, (WEST_END + EAST_END) / 2), (UPPER_FLOOR, UPPER_FLOOR + 2)
    bridge = "The beacon is at the top of the winding stair."
    scene.add_cube_empty(
        "trigger_bridge", WORLD.at(y=WEST.place((0, 0, 0)).y), span, about(2.6), deck, hint=bridge
    )


def sky() -> None:
    sun = bpy.data.lights.new("sun", "SUN")
    sun.energy, sun.color = SUN_LUX / scene.LUMENS_PER_WATT, (1, 0.9, 0.76)
    at = polar(SUN_FACING_DEG, 60, 60 * tan(radians(SUN_HEIGHT_DEG)))
    scene.add("sun", sun, scene.aimed(at, (0, 0, 0)), bake="bounce")
    bpy.context.scene["sky"], bpy.context.scene["cloud_cover"] = "atmosphere", 0.3


def postcard() -> None:
    camera = bpy.data.cameras.new("postcard")
    camera.sensor_fit, camera.clip_end = "VERTICAL", 2000
    camera.angle_y = radians(55)
    bpy.context.scene.camera = scene.add("postcard", camera, scene.aimed((15, -40, 22), (2, 0, 15.5)))


def build() -> None:
    rooms()
    probes()
    triggers()
    sky()
    postcard()
    scene.add("spawn_road", None, WORLD.at(*land.ROAD[7], 0.1, 20).frame)
    bpy.context.scene["title"] = "Heron Castle"
