"""Walls, arches, battlements and roofs. Flat parts are built in the frame of `Mesh.side`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import acos, cos, pi, sin, tan

from towers.geometry import Mesh, Outline, Point, Span, about, rectangle
from towers.materials import DRESSED, GOLD, LEADING, STONE, TIMBER, Material


@dataclass(frozen=True)
class Arch:
    """An opening. Its curve starts at the height `spring`, and `point` is 0 for a round one."""

    x: float
    width: float
    sill: float
    spring: float
    point: float = 0.35
    is_leaded: bool = False
    has_ledge: bool = True

    def curve(self, margin: float = 0) -> list[Point]:
        """From the right springing to the left one."""
        steps = 2 if self.width < 0.8 else 4 if self.width < 2.5 else 6 if self.width < 6 else 10
        shift = self.point * self.width
        radius = self.width / 2 + shift + margin
        angles = [acos(shift / radius) * i / steps for i in range(steps + 1)]
        half = [(radius * cos(angle) - shift, self.spring + radius * sin(angle)) for angle in angles]
        return [*((self.x + x, z) for x, z in half), *((self.x - x, z) for x, z in half[-2::-1])]

    def outline(self) -> Outline:
        left, right = about(self.width, self.x)
        return [(left, self.sill), (right, self.sill), *self.curve()]


def window(x: float, width: float, sill: float, spring: float) -> Arch:
    return Arch(x, width, sill, spring, is_leaded=True)


def doorway(width: float, sill: float, spring: float, point: float = 0.35) -> Arch:
    return Arch(0, width, sill, spring, point, has_ledge=False)


def slit(x: float, sill: float) -> Arch:
    return Arch(x, 0.4, sill, sill + 1.4)


def upright(outline: Outline, y: float) -> Outline:
    return [(x, y, z) for x, z in outline]


def voussoirs(side: Mesh, arch: Arch, band: float) -> None:
    """The wedges round an arch, long and short by turns."""
    inner = arch.curve()
    for i, (a, b) in enumerate(pairwise(inner)):
        is_long = min(i, len(inner) - 2 - i) % 2
        outer = arch.curve(band * (1.3 if is_long else 1))
        side.prism(DRESSED, (a, outer[i], outer[i + 1], b), (-0.1 if is_long else -0.06, 0), "f")


def surround(side: Mesh, arch: Arch) -> None:
    band = min(0.14 + 0.1 * arch.width, 0.42)
    voussoirs(side, arch, band)
    left, right = about(arch.width, arch.x)
    for x in ((left - band, left), (right, right + band)):
        side.prism(DRESSED, rectangle(x, (arch.sill, arch.spring)), (-0.08, 0), "f")
    if arch.has_ledge:
        ledge = rectangle(about(arch.width + 2.6 * band, arch.x), (arch.sill - 0.2, arch.sill))
        side.prism(DRESSED, ledge, (-0.18, 0), "f")


def glaze(side: Mesh, arch: Arch) -> None:
    side.face(LEADING, upright(arch.outline(), 0.25))
    if arch.width > 1.6:
        fork, curve = (arch.x, 0.25, arch.spring), arch.curve(0.05)
        side.beam(DRESSED, (arch.x, 0.25, arch.sill), fork, 0.14, "")
        for (x, z), width in zip(
            (curve[len(curve) // 4], curve[-1 - len(curve) // 4]), (0.12, 0.11), strict=True
        ):
            side.beam(DRESSED, fork, (x, 0.25, z), width, "")


def wall(
    side: Mesh, length: Span, thickness: float, z: Span, arches: Sequence[Arch], lining: Material = STONE
) -> None:
    """Both faces of a wall, and its openings. `length` is that of the outer face and of the inner."""
    for material, y, facing, width in ((STONE, 0, -1, length[0]), (lining, thickness, 1, length[1])):
        holes = [upright(arch.outline(), y) for arch in arches]
        side.sheet(material, upright(rectangle(about(width), z), y), holes, (0, facing, 0))
    for arch in arches:
        side.prism(DRESSED, arch.outline()[::-1], (0, thickness), "")
        surround(side, arch)
        if arch.width > 1:
            surround(side.at(2 * arch.x, thickness, turn_deg=180), arch)
        if arch.is_leaded:
            glaze(side, arch)


def storey(
    tower: Mesh,
    sides: int,
    apothems: Span,
    z: Span,
    arches: Mapping[int, Sequence[Arch]],
    lining: Material = STONE,
) -> None:
    """A ring of walls, from the inner apothem to the outer. `arches` is by the angle that each wall faces."""
    inner, outer = apothems
    length = 2 * outer * tan(pi / sides), 2 * inner * tan(pi / sides)
    for facing in range(0, 360, 360 // sides):
        wall(tower.side(facing, outer), length, outer - inner, z, arches.get(facing, ()), lining)


def string_course(tower: Mesh, sides: int, radius: float, z: float) -> None:
    profile = ((radius, z - 0.2), (radius + 0.16, z - 0.1), (radius + 0.16, z + 0.06), (radius, z + 0.2))
    tower.lathe(DRESSED, profile, sides, sides > 8)


def spaced(length: float, count: int) -> list[float]:
    """The middles of equal shares of a length about 0."""
    return [length * ((i + 0.5) / count - 0.5) for i in range(count)]


def merlons(side: Mesh, length: float, count: int, z: float, thickness: float = 0.45) -> None:
    width = 0.58 * length / count
    for x in spaced(length, count):
        side.box(STONE, about(width, x), (0, thickness), (z, z + 0.7), "")
        coping = ((-0.06, 0.7), (thickness + 0.06, 0.7), (thickness / 2, 0.95))
        side.at(x, z=z, turn_deg=90).prism(DRESSED, coping, about(width + 0.1))


def corbels(side: Mesh, length: float, count: int, top: float, reach: float) -> None:
    profile = ((0, top - 1.7 * reach), (reach, top - 0.55 * reach), (reach, top), (0, top))
    for x in spaced(length, count):
        side.at(x, turn_deg=-90).prism(DRESSED, profile, about(0.32))


def buttress(side: Mesh, x: float, width: float, stages: Outline) -> None:
    """`stages` are (reach, top), from the ground up. Each ends in a sloping cap."""
    frame, base = side.at(x, turn_deg=-90), 0.0
    for (reach, top), (next_reach, _) in pairwise([*stages, (0, 0)]):
        frame.box(STONE, (0, reach), about(width), (base, top), "")
        rise = top + 0.12 + 1.5 * (reach - next_reach)
        cap = ((next_reach, top), (reach + 0.07, top), (reach + 0.07, top + 0.12), (next_reach, rise))
        frame.prism(DRESSED, cap, about(width + 0.12))
        base = top


def spire(tower: Mesh, roofing: Material, radius: float, z: Span, sides: int = 16) -> None:
    """A roof with flared eaves and a gilt finial."""
    eaves, tip = z
    shape = ((1, 0), (0.8, 0.11), (0.58, 0.31), (0.3, 0.62), (0.08 / radius, 1))
    tower.lathe(roofing, [(radius * r, eaves + (tip - eaves) * up) for r, up in shape], sides, sides > 8)
    tower.lathe(TIMBER, ((0, eaves - 0.12), (radius - 0.05, eaves - 0.12), (radius, eaves)), sides, False)
    finial = ((0.16, -0.3), (0.06, 0.15), (0.2, 0.35), (0.05, 0.55), (0, 1.3))
    tower.at(z=tip).lathe(GOLD, finial, 6)
