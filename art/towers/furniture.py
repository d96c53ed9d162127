"""Furnishings. Each stands at the origin of its frame and faces -Y, with any wall behind it at Y = 0."""

from itertools import pairwise
from math import sin
from random import Random

from towers import scene
from towers.geometry import Mesh, about, level, polar, rectangle
from towers.masonry import spaced
from towers.materials import (
    BANNER,
    CREAM,
    CRYSTAL,
    DRESSED,
    EMBER,
    FLAME,
    GOLD,
    IRON,
    LEATHERS,
    PLANKS,
    STONE,
    TIMBER,
    Material,
)
from towers.plan import Part

FIRELIGHT = (1, 0.66, 0.36)
UNIT_SQUARE = ((0, 0), (1, 0), (1, 1), (0, 1))


def flame(mesh: Mesh, height: float, material: Material = FLAME) -> None:
    shape = ((0.05, 0), (0.15, 0.16), (0.12, 0.4), (0.045, 0.7), (0.003, 1))
    rings = [
        [height * (polar(72 * i, r, z) + polar(0, 0.07 * z * sin(7 * z))) for i in range(5)] for r, z in shape
    ]
    for low, high in pairwise(rings):
        mesh.loft(material, low, high, "")


def logs(mesh: Mesh, radius: float) -> None:
    for angle in range(0, 360, 52):
        mesh.beam(TIMBER, polar(angle, radius), polar(angle + 50, 0.1, 0.7 * radius), 0.22 * radius)


def blaze(mesh: Mesh, radius: float) -> None:
    flame(mesh, 2.3 * radius)
    for i in range(12):
        tongue = mesh.at(turn_deg=137.5 * i).at(y=-(0.25 + 0.035 * i) * radius, turn_deg=50 * i)
        flame(tongue, radius * (1.9 - 0.11 * i), FLAME if i % 3 == 0 else EMBER)


def torch(part: Part, candela: float = 1500) -> None:
    mesh = part.trinkets
    mesh.box(IRON, about(0.14), (-0.03, 0), (-0.5, -0.1))
    mesh.beam(IRON, (0, 0, -0.4), (0, -0.38, -0.1), 0.045, "")
    mesh.at(y=-0.38).lathe(IRON, ((0, -0.16), (0.11, 0), (0, 0)), 6)
    flame(mesh.at(y=-0.38, z=-0.04), 0.36)
    scene.add_lamp("torchlight", mesh.place((0, -0.6, 0.42)), candela, FIRELIGHT, range_m=12)


def chandelier(part: Part, drop: float, candela: float) -> None:
    """It hangs from the origin."""
    mesh = part.trinkets.at(z=-drop)
    mesh.lathe(IRON, ((1.1, 0), (1.1, 0.1), (1.02, 0.1), (1.02, 0), (1.1, 0)), 12, False)
    mesh.beam(IRON, (0, 0, 1.2), (0, 0, drop), 0.04, "")
    for angle in range(0, 360, 120):
        mesh.beam(IRON, polar(angle + 30, 1.06, 0.05), (0, 0, 1.2), 0.03, "")
    for angle in range(0, 360, 60):
        candle(mesh.at(*polar(angle, 1.06, 0.1)))
    scene.add_lamp("candlelight", mesh.place((0, 0, 0.3)), candela, (1, 0.78, 0.52), range_m=14)


def candle(mesh: Mesh) -> None:
    mesh.box(CREAM, about(0.05), about(0.05), (0, 0.22), "f")
    flame(mesh.at(z=0.22), 0.13)


def banner(mesh: Mesh, width: float, is_blue: bool = False) -> None:
    """It hangs from the origin, in folds that deepen downward."""
    mesh.beam(TIMBER, (-0.6 * width, -0.2, 0), (0.6 * width, -0.2, 0), 0.08)
    for x in about(1.1 * width):
        mesh.beam(IRON, (x, -0.2, 0), (x, 0, 0), 0.04, "")
    for u in pairwise(i / 8 for i in range(9)):
        corners = rectangle(u, (0, 1))
        points = [
            (width * (s - 0.5), -0.2 + 0.06 * sin(14 * s) * (1 - 0.8 * t), 3 * width * (t - 1))
            for s, t in corners
        ]
        mesh.face(
            BANNER, points, [((0.01 + 0.98 * s + is_blue) / 2, 0.01 + 0.98 * t) for s, t in corners], True
        )


def pennant(mesh: Mesh, material: Material, length: float) -> None:
    mesh.beam(IRON, (0, 0, 0), (0, 0, 2.2), 0.06, "f")
    for a, b in pairwise(i / 8 for i in range(9)):
        corners = ((a, -1), (b, -1), (b, 1), (a, 1))
        points = [
            (length * t, 0.3 * t * sin(9 * t), 1.7 + up * (0.45 - 0.4 * t) - 0.3 * t * t) for t, up in corners
        ]
        mesh.face(material, points, is_smooth=True)


def rug(part: Part, material: Material, width: float, length: float) -> None:
    part.decor.face(material, level(rectangle(about(width), about(length)), 0.02), UNIT_SQUARE)


def table(part: Part, length: float, width: float, height: float = 0.8) -> None:
    """It lies along Y. A low, narrow one is a bench."""
    part.decor.box(PLANKS, about(width), about(length), (height - 0.08, height))
    for y in about(length - 0.6):
        for way in (-1, 1):
            foot, head = (way * 0.42 * width, y, -0.03), (way * 0.25 * width, y, height - 0.06)
            part.decor.beam(TIMBER, foot, head, 0.1, "")
    part.barrier.box(PLANKS, about(width), about(length), (0, height))


def chair(part: Part, cloth: Material) -> None:
    part.solid.box(TIMBER, about(0.7), about(0.6), (0, 0.42), "f")
    part.solid.prism(TIMBER, ((-0.38, 0), (0.38, 0), (0.38, 1.4), (0, 1.75), (-0.38, 1.4)), (0.3, 0.38))
    part.decor.box(cloth, about(0.6), (-0.27, 0.3), (0.42, 0.5), "f")
    part.decor.box(cloth, about(0.54), (0.26, 0.31), (0.6, 1.35))


def bookcase(part: Part, width: float, rng: Random) -> None:
    shelves = [0.12 + 0.55 * i for i in range(6)]
    for x in about(width):
        part.decor.box(TIMBER, about(0.08, x), (-0.45, 0), (0, 2.95), "f")
    part.decor.box(PLANKS, about(width), (-0.04, 0), (0, 2.85), "")
    for z in shelves:
        part.decor.box(TIMBER, about(width), (-0.42, 0), (z - 0.06, z))
    for z in shelves[:-1]:
        x = 0.05 - width / 2
        while x < width / 2 - 0.2:
            thickness, front = rng.uniform(0.07, 0.15), rng.uniform(-0.38, -0.3)
            if rng.random() < 0.8:
                cover = rng.choice(LEATHERS)
                part.trinkets.box(
                    cover, (x, x + thickness), (front, -0.05), (z, z + rng.uniform(0.28, 0.44)), "f"
                )
            x += thickness + 0.008
    part.barrier.box(TIMBER, about(width), (-0.45, 0), (0, 2.95))


def orrery(part: Part) -> None:
    """Gilt rings round a glowing crystal."""
    part.solid.lathe(
        DRESSED, ((0.4, 0), (0.4, 0.12), (0.16, 0.25), (0.16, 0.8), (0.3, 0.95), (0, 0.95)), 8, False
    )
    middle = part.trinkets.at(z=1.48)
    for i, radius in enumerate((0.54, 0.47, 0.4)):
        band = ((radius, -0.03), (radius, 0.03), (radius - 0.03, 0), (radius, -0.03))
        middle.at(turn_deg=70 * i, tip_deg=90 - 35 * i).lathe(GOLD, band)
    middle.lathe(CRYSTAL, ((0, -0.25), (0.11, 0), (0, 0.25)), 5, False)
    scene.add_lamp("crystal_light", middle.place((0, 0, 0.75)), 1500, (0.35, 0.75, 1), range_m=9)


def fireplace(part: Part, top: float) -> None:
    part.solid.box(DRESSED, about(3), (-1.2, 0), (0, 0.12), "f")
    for x in about(2.2):
        part.solid.box(DRESSED, about(0.36, x), (-0.8, 0), (0.12, 1.6), "")
    part.solid.box(DRESSED, about(2.9), (-1, 0), (1.6, 1.95))
    hood, flue = rectangle(about(2.6), (-0.85, 0)), rectangle(about(1.4), (-0.45, 0))
    part.solid.loft(STONE, level(hood, 1.95), level(flue, 3.7), "")
    part.solid.slab(STONE, flue, (3.7, top), "")
    part.decor.box(IRON, about(1.84), (-0.05, 0), (0.12, 1.6), "")
    hearth = part.trinkets.at(y=-0.5, z=0.15)
    logs(hearth, 0.45)
    blaze(hearth, 0.36)
    at = hearth.place((0, -0.45, 0.75))
    scene.add_lamp("hearth", at, 2000, (1, 0.5, 0.2), bake="live", casts_shadow=True, range_m=10)


def weapon_rack(part: Part) -> None:
    for z in (0.4, 1.5):
        part.trinkets.beam(TIMBER, (-0.9, -0.06, z), (0.9, -0.06, z), 0.1)
    for x in spaced(1.6, 5):
        part.trinkets.beam(TIMBER, (x, -0.3, 0), (x, -0.08, 2.2), 0.04, "")
        part.trinkets.at(x, -0.08, 2.18).lathe(IRON, ((0, 0), (0.04, 0.1), (0, 0.42)), 4, False)


def shield(mesh: Mesh, paint: Material) -> None:
    face = mesh.at(tip_deg=90)
    face.lathe(IRON, ((0.45, 0), (0.45, 0.05), (0.4, 0.06)), 24)
    face.lathe(paint, ((0.4, 0.06), (0.11, 0.11)), 24)
    face.lathe(GOLD, ((0.11, 0.11), (0.07, 0.17), (0, 0.19)), 24)


def joists(part: Part, length: float, spread: float, count: int, ceiling: float) -> None:
    """Beams along X, each on a pair of braces."""
    for y in spaced(spread, count):
        part.decor.beam(TIMBER, (-length / 2, y, ceiling - 0.17), (length / 2, y, ceiling - 0.17), 0.36, "")
        for way in (-1, 1):
            foot, head = (
                (way * (length / 2 + 0.1), y, ceiling - 1.3),
                (way * (length / 2 - 1), y, ceiling - 0.2),
            )
            part.decor.beam(TIMBER, foot, head, 0.22, "")


def barrel() -> Mesh:
    """About its middle, like the crate."""
    mesh = Mesh()
    staves = ((0, -0.45), (0.3, -0.45), (0.38, -0.16), (0.38, 0.16), (0.3, 0.45), (0, 0.45))
    mesh.lathe(PLANKS, staves, 12)
    mesh.lathe(IRON, ((0.34, -0.34), (0.365, -0.26)), 12)
    mesh.lathe(IRON, ((0.365, 0.26), (0.34, 0.34)), 12)
    return mesh


def crate() -> Mesh:
    mesh = Mesh()
    span = about(0.74)
    mesh.box(PLANKS, span, span, span)
    for facing in range(0, 360, 90):
        side = mesh.side(facing, 0.35)
        side.beam(TIMBER, (0.35, 0, -0.4), (0.35, 0, 0.4), 0.1)
        side.beam(TIMBER, (-0.33, 0, -0.33), (0.33, 0, 0.33), 0.07, "")
        for z in (-0.35, 0.35):
            side.beam(TIMBER, (-0.3, 0, z), (0.3, 0, z), 0.09, "")
    return mesh
