"""The moat, its bank and the hills, as rings of ground round the island."""

from itertools import pairwise
from math import cos, hypot, sin

from mathutils import Vector, noise

from towers import scene
from towers.bridges import BANK_Y
from towers.geometry import UP, Mesh, Outline, Point, about, edges, level, polar, rectangle
from towers.materials import COBBLES, GRASS, MUD
from towers.plan import BED, ISLAND_X, ISLAND_Y, WATER

# Distances from the island's walls.
SHORE, BANK, LIGHTMAPPED, FENCE = 12.4, 14.0, 17.0, 40.0
NEAR_RINGS = (0, 6, 8.5, 10.2, 11.4, SHORE, BANK, 15.3, LIGHTMAPPED)
FAR_RINGS = (LIGHTMAPPED, 20, 24, 29, 34, FENCE, *(47 * 1.17**i for i in range(19)))
# The road's middle line. It bends east, so that from its far end the high bridge shows beside the gatehouse.
ROAD = [(9 - 9 * cos(0.3 * i), BANK_Y - 9 * sin(0.3 * i)) for i in range(5)]
ROAD += [(ROAD[-1][0] + 2.8 * i, ROAD[-1][1] - 1.1 * i) for i in range(1, 16)]


def ease(low: float, high: float, value: float) -> float:
    t = min(max((value - low) / (high - low), 0), 1)
    return t * t * (3 - 2 * t)


def wobble(x: float, y: float, size_m: float) -> float:
    return float(noise.noise((x / size_m, y / size_m, 0.37 * size_m)))


def distance(x: float, y: float) -> float:
    return hypot(max(abs(x) - ISLAND_X, 0), max(abs(y) - ISLAND_Y, 0))


def from_road(x: float, y: float) -> float:
    return min(hypot(x - a, y - b) for a, b in ROAD)


def height(x: float, y: float) -> float:
    """The bank shelves gently enough to wade out anywhere."""
    out = distance(x, y)
    off_road = ease(6, 15, from_road(x, y))
    moat = BED * (1 - ease(6, BANK + 1, out + off_road * wobble(x, y, 7)))
    swells = off_road * ease(BANK, 30, out) * (0.5 + 0.9 * wobble(x, y, 19))
    hills = off_road * ease(48, 190, out) * (13 + 26 * wobble(x, y, 110)) + ease(200, 620, out) * (
        50 + 95 * wobble(x, y, 290)
    )
    return moat + swells + hills


def ring(out: float) -> Outline:
    """Every ring has as many points, anticlockwise."""
    points: list[Point] = []
    for quarter, (x, y) in enumerate(((1, 1), (-1, 1), (-1, -1), (1, -1))):
        corner = Vector((x * ISLAND_X, y * ISLAND_Y, 0))
        points += [(corner + polar(90 * quarter + 7.5 * i, out + 0.01)).xy for i in range(13)]
        along, count = polar(90 * quarter + 180, 1), 8 if quarter % 2 else 12
        length = 2 * (ISLAND_Y if quarter % 2 else ISLAND_X)
        points += [points[-1] + along.xy * length * i / count for i in range(1, count)]
    return points


def tint(x: float, y: float) -> Point:
    """Patches of lush and dry grass, which hide the texture's repeats."""
    # Far faces are long and thin, and would draw small patches out into streaks.
    small = 0.6 * (1 - ease(FENCE, 90, distance(x, y))) * wobble(x, y, 11)
    dry = ease(-0.5, 0.5, small + wobble(x, y, 70))
    wooded = 1 - 0.6 * ease(150, 300, distance(x, y)) * ease(-0.15, 0.1, wobble(x, y, 95))
    return (wooded * (0.6 + 0.4 * dry), wooded * (0.76 + 0.2 * dry), 0.8)


def ground(rings: tuple[float, ...]) -> Mesh:
    mesh = Mesh()
    for inner, outer in pairwise(rings):
        material = MUD if outer < SHORE else GRASS
        for (a, d), (b, c) in zip(edges(ring(inner)), edges(ring(outer)), strict=True):
            plan = (a, b, c, d)
            uvs = [(x / material.tile_m, y / material.tile_m) for x, y in plan]
            face = mesh.face(material, [(x, y, height(x, y)) for x, y in plan], uvs, True)
            face.tints = [tint(x, y) for x, y in plan]
    return mesh


def road() -> Mesh:
    mesh = Mesh()
    middles = [Vector((x, y, 0.04)) for x, y in ((0, BANK_Y + 1), *ROAD)]
    kerbs = [(b, (b - a).cross(UP).normalized() * 1.7) for a, b in pairwise(middles)]
    for (near, near_right), (far, far_right) in pairwise(kerbs):
        mesh.face(COBBLES, (near - near_right, near + near_right, far + far_right, far - far_right))
    return mesh


def build() -> None:
    scene.add_mesh("bank", ground(NEAR_RINGS), bake_detail=0.25)
    scene.add_mesh("hills", ground(FAR_RINGS), bake="probes")
    scene.add_mesh("road", road())
    moat, fence = Mesh(), Mesh()
    moat.face(MUD, level(rectangle(about(2 * (ISLAND_X + BANK)), about(2 * (ISLAND_Y + BANK))), WATER))
    scene.add_mesh("water_moat", moat, depth_m=WATER - BED + 0.3)
    fence.slab(MUD, ring(FENCE)[::-3], (-3, 12), "")
    scene.add_mesh("collision_fence", fence)
