"""Trees, bushes, ivy and reeds. Leaves are cut-out cards, and copies of a plant share its mesh."""

from random import Random

from mathutils import Matrix, Vector

from towers import land, scene
from towers.furniture import UNIT_SQUARE
from towers.geometry import UP, Mesh, Point, polar
from towers.materials import AUTUMN_LEAVES, BARK, IVY, LEAVES, REED, Material
from towers.plan import EAST_TOWER, EAST_WALLS, ISLAND_X, ISLAND_Y, WEST_TOWER, WEST_WALLS

# Trees that frame the castle, as x, y, scale and whether they have turned.
PLACED_TREES = (
    (-15.5, -9.5, 0.6, True),
    (14, -9, 0.62, False),
    (-2, 11, 0.5, True),
    (-41, -10, 1.15, False),
    (-42, 9, 1.3, True),
    (-30, 32, 1.35, False),
    (-11, 33, 1.2, False),
    (18, 33, 1.3, False),
    (35, 28, 1.25, True),
    (41, 10, 1.35, False),
    (41, -9, 1.1, False),
    (-20, -34, 1.1, True),
    (42, -27, 1.1, False),
)


def direction(rng: Random) -> Vector:
    return Vector([rng.gauss(0, 1) for _ in range(3)]).normalized()


def card(middle: Vector, facing: Vector, size: float, rng: Random) -> list[Vector]:
    """The corners of a square that is turned at random in its own plane."""
    across = facing.cross(direction(rng)).normalized() * size / 2
    up = facing.normalized().cross(across)
    return [middle - across - up, middle + across - up, middle + across + up, middle - across + up]


def foliage(mesh: Mesh, material: Material, middle: Point, radius: float, count: int, rng: Random) -> None:
    """A ball of cards. Both sides of each have the ball's normals, so that it is shaded as one soft mass."""
    centre = Vector(middle)
    for _ in range(count):
        out = direction(rng)
        at = centre + out * radius * rng.uniform(0.35, 0.8)
        corners = card(at, out + 0.7 * direction(rng), radius * rng.uniform(3.6, 4.8) / count**0.45, rng)
        # The back is a hair behind the front, or Blender would weld the two into one face.
        for points in (corners, [corner - 0.002 * out for corner in reversed(corners)]):
            face = mesh.face(material, points, UNIT_SQUARE, True)
            face.normals = [((point - centre).normalized() + 0.6 * UP).normalized() for point in points]


def tree(material: Material, rng: Random) -> tuple[Mesh, Mesh]:
    trunk, crown = Mesh(), Mesh()
    trunk.lathe(BARK, ((0.62, -0.5), (0.36, 0.5), (0.28, 3), (0.08, 7)), 8)
    foliage(crown, material, (0, 0, 7.6), 2.4, 22, rng)
    for i in range(7):
        bough = polar(137.5 * i, rng.uniform(1.9, 2.7), 4.2 + 0.4 * i)
        trunk.beam(BARK, (0, 0, 2.2 + 0.3 * i), bough, 0.17, "")
        foliage(crown, material, bough, rng.uniform(1.7, 2.2), 17, rng)
    return trunk, crown


def far_tree(material: Material, rng: Random) -> Mesh:
    mesh = Mesh()
    foliage(mesh, material, (0, 0, 3.4), 4.2, 30, rng)
    # From afar, the backs of the cards are not missed.
    del mesh.faces[1::2]
    return mesh


def reeds(rng: Random) -> Mesh:
    mesh = Mesh()
    for _ in range(22):
        blade, tall = (
            mesh.at(rng.gauss(0, 0.3), rng.gauss(0, 0.3), 0, rng.uniform(0, 360)),
            rng.uniform(0.8, 1.6),
        )
        blade.face(REED, ((-0.035, 0, -0.3), (0.035, 0, -0.3), (0, 0.25 * tall, tall)))
    return mesh


def ivy(side: Mesh, width: float, height: float, rng: Random) -> None:
    """A patch on a wall, which narrows as it climbs."""
    for _ in range(round(3.5 * width * height)):
        up = rng.random() ** 1.4
        at = Vector((rng.uniform(-0.5, 0.5) * width * (1 - 0.75 * up), -rng.uniform(0.12, 0.3), up * height))
        side.face(IVY, card(at, Vector((0, -1, 0.15)) + 0.2 * direction(rng), 1, rng), UNIT_SQUARE)


def standing(x: float, y: float, scale: float, rng: Random) -> Matrix:
    z = land.height(x, y) if land.distance(x, y) > 0 else 0
    return Mesh().at(x, y, z, rng.uniform(0, 360)).frame @ Matrix.Scale(scale, 4)


def is_kept_clear(x: float, y: float) -> bool:
    """The road, and the meadow from which the castle is seen."""
    return -70 < y < -15 and -8 < x < 36


def plant_trees(rng: Random) -> None:
    kinds = [[scene.mesh_data("tree", mesh) for mesh in tree(leaf, rng)] for leaf in (LEAVES, AUTUMN_LEAVES)]
    trees = list(PLACED_TREES)
    for x, y in land.ring(land.FENCE - 3)[::3]:
        if not is_kept_clear(x, y) and land.from_road(x, y) > 7:
            trees.append(
                (x + rng.uniform(-4, 4), y + rng.uniform(-4, 4), rng.uniform(1, 1.5), rng.random() < 0.2)
            )
    for x, y, scale, has_turned in trees:
        trunk, crown = kinds[has_turned]
        stem = scene.add("tree", trunk, standing(x, y, scale, rng), bake="probes")
        scene.add("nocollision_crown", crown, bake="probes").parent = stem


def plant_woods(rng: Random) -> None:
    kinds = [scene.mesh_data("far_tree", far_tree(leaf, rng)) for leaf in (LEAVES, IVY, AUTUMN_LEAVES)]
    for copses, distances, trees, spread in ((33, (95, 240), 7, 7), (36, (240, 520), 14, 15)):
        for _ in range(copses):
            copse = polar(rng.uniform(0, 360), rng.uniform(*distances))
            for _ in range(trees):
                x, y = rng.gauss(copse.x, spread), rng.gauss(copse.y, spread)
                frame = standing(x, y, rng.uniform(1, 1.7), rng)
                scene.add("nocollision_wood", rng.choices(kinds, (4, 5, 1))[0], frame, bake="probes")


def plant_undergrowth(rng: Random) -> None:
    ball = Mesh()
    foliage(ball, LEAVES, (0, 0, 0.5), 1, 20, rng)
    bush, rushes = scene.mesh_data("bush", ball), scene.mesh_data("reeds", reeds(rng))
    beds = [
        (-18, -8),
        (-8, -11),
        (-10, -11.3),
        (8.5, -11),
        (17.5, -7),
        (1, 11),
        (4, 11.4),
        (-3.6, -29),
        (3.8, -28.6),
    ]
    hedge = [(x, y) for x, y in land.ring(land.FENCE) if land.from_road(x, y) > 2]
    wild = [(x, y) for x, y in land.ring(land.BANK + 1.5) if land.from_road(x, y) > 5 and rng.random() < 0.25]
    for places, scale in ((beds, 0.9), (hedge, 2.2), (wild, 1.1)):
        for x, y in places:
            scene.add(
                "nocollision_bush", bush, standing(x, y, scale * rng.uniform(0.7, 1.2), rng), bake="probes"
            )
    for x, y in land.ring(land.SHORE - 0.3):
        for _ in range(rng.choice((0, 0, 2, 4)) if abs(x) > 4 else 0):
            frame = standing(x + rng.gauss(0, 0.6), y + rng.gauss(0, 0.6), rng.uniform(0.7, 1.1), rng)
            scene.add("nocollision_reeds", rushes, frame, bake="probes")


def plant_ivy(rng: Random) -> None:
    mesh = Mesh()
    for facing, out, x, width in ((270, ISLAND_Y, -15, 5), (270, ISLAND_Y, 11, 3.5), (180, ISLAND_X, 4, 6)):
        ivy(mesh.side(facing, out).at(x, z=0.3), width, 3, rng)
    ivy(mesh.at(*EAST_TOWER).side(315, EAST_WALLS[1]), 3, 9, rng)
    ivy(mesh.at(*WEST_TOWER).side(0, WEST_WALLS[1]).at(-3.5), 2.4, 4.4, rng)
    scene.add_mesh("nocollision_ivy", mesh, bake="probes")


def build() -> None:
    for seed, plant in enumerate((plant_trees, plant_woods, plant_undergrowth, plant_ivy)):
        plant(Random(seed))
