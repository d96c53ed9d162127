"""Meshes, and the simple solids that they are built from. A face is anticlockwise from outside."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from math import cos, pi, radians, sin, tan

from mathutils import Matrix, Vector
from mathutils.geometry import normal, tessellate_polygon

from towers.materials import Material

Point = Sequence[float]
Span = tuple[float, float]
Outline = Sequence[Point]
UP = Vector((0, 0, 1))


@dataclass
class Face:
    material: Material
    points: list[Vector]
    uvs: Outline
    is_smooth: bool
    normals: Outline | None = None
    tints: Outline | None = None


def polar(angle_deg: float, radius: float, z: float = 0) -> Vector:
    """Angles run anticlockwise from east."""
    return Vector((radius * cos(radians(angle_deg)), radius * sin(radians(angle_deg)), z))


def edges(outline: Outline) -> Iterator[tuple[Point, Point]]:
    return pairwise([*outline, outline[0]])


def projected(points: list[Vector], tile_m: float, grain: Point | None) -> Outline:
    """Texture coordinates that run up a face, or along `grain`, so that courses of stone meet at corners."""
    facing = normal(points)
    across = Vector(grain or UP).cross(facing)
    across = across.normalized() if across.length > 0.01 else facing.orthogonal().normalized()
    if grain is None and abs(facing.z) > 0.999:
        across = Vector((1, 0, 0))
    up = facing.cross(across)
    return [(point.dot(across) / tile_m, point.dot(up) / tile_m) for point in points]


@dataclass
class Mesh:
    """Faces, and the frame in which more are added."""

    faces: list[Face] = field(default_factory=list)
    frame: Matrix = field(default_factory=Matrix)

    def at(self, x: float = 0, y: float = 0, z: float = 0, turn_deg: float = 0, tip_deg: float = 0) -> "Mesh":
        """The same faces, from a frame that is moved, turned about Z and then tipped about its own X."""
        turn = Matrix.Rotation(radians(turn_deg), 4, "Z") @ Matrix.Rotation(radians(tip_deg), 4, "X")
        return Mesh(self.faces, self.frame @ Matrix.Translation((x, y, z)) @ turn)

    def side(self, facing_deg: float, distance: float) -> "Mesh":
        """The frame of a tower's side: from outside, X is to the right and Y goes into the wall."""
        return self.at(turn_deg=facing_deg + 90).at(y=-distance)

    def inside(self, facing_deg: float, distance: float) -> "Mesh":
        """The same, as seen from inside the tower."""
        return self.side(facing_deg, distance).at(turn_deg=180)

    def place(self, point: Point) -> Vector:
        return self.frame @ Vector(point)

    def face(
        self,
        material: Material,
        points: Outline,
        uvs: Outline | None = None,
        is_smooth: bool = False,
        grain: Point | None = None,
    ) -> Face:
        placed = [self.place(point) for point in points]
        if uvs is None:
            along = grain and tuple(self.frame.to_3x3() @ Vector(grain))
            uvs = projected(placed, material.tile_m, along)
        self.faces.append(Face(material, placed, uvs, is_smooth))
        return self.faces[-1]

    def sheet(self, material: Material, outline: Outline, holes: Sequence[Outline], facing: Point) -> None:
        """A flat face with holes in it."""
        loops = [[Vector(point) for point in loop] for loop in (outline, *holes)]
        points = [point for loop in loops for point in loop]
        for corners in tessellate_polygon(loops):
            a, b, c = (points[corner] for corner in corners)
            area = (b - a).cross(c - a).dot(Vector(facing))
            if abs(area) > 1e-5:
                self.face(material, (a, b, c) if area > 0 else (c, b, a))

    def loft(
        self, material: Material, near: Outline, far: Outline, caps: str = "nf", grain: Point | None = None
    ) -> None:
        """Joins two outlines, anticlockwise from beyond `far`. `caps` has the initials of closed ends."""
        for (a, b), (d, c) in zip(edges(near), edges(far), strict=True):
            self.face(material, (a, b, c, d), grain=grain)
        if "n" in caps:
            self.face(material, near[::-1], grain=grain)
        if "f" in caps:
            self.face(material, far, grain=grain)

    def slab(self, material: Material, plan: Outline, z: Span, caps: str = "nf") -> None:
        """An anticlockwise outline in X and Y, raised."""
        self.loft(material, [(x, y, z[0]) for x, y in plan], [(x, y, z[1]) for x, y in plan], caps)

    def prism(self, material: Material, elevation: Outline, y: Span, caps: str = "nf") -> None:
        """An anticlockwise outline in X and Z, drawn out along Y. Its far end is at the lesser Y."""
        near, far = ([(x, depth, z) for x, z in elevation] for depth in reversed(y))
        self.loft(material, near, far, caps)

    def box(self, material: Material, x: Span, y: Span, z: Span, caps: str = "nf") -> None:
        self.slab(material, rectangle(x, y), z, caps)

    def beam(self, material: Material, start: Point, end: Point, width: float, caps: str = "nf") -> None:
        a, b = Vector(start), Vector(end)
        turn = (b - a).to_track_quat("Z", "Y") if (b - a).xy.length > 1e-6 else UP.rotation_difference(b - a)
        ring = [turn @ Vector((x, y, 0)) for x, y in rectangle(about(width), about(width))]
        self.loft(material, [a + p for p in ring], [b + p for p in ring], caps, tuple(b - a))

    def lathe(self, material: Material, profile: Outline, sides: int = 16, is_smooth: bool = True) -> None:
        """Turns (radius, z) points about Z. Radii are to the sides' middles, and what rises faces outward."""
        half = tan(pi / sides)
        v = profile[0][1]
        for (r0, z0), (r1, z1) in pairwise(profile):
            length = Vector((r1 - r0, z1 - z0)).length
            corners = [(r0, -1, z0, v), (r0, 1, z0, v), (r1, 1, z1, v + length), (r1, -1, z1, v + length)]
            corners = [corner for corner in corners if corner[0] > 0 or corner[1] > 0]
            for i in range(sides):
                points = [(r, way * r * half, z) for r, way, z, _ in corners]
                u = i * (r0 + r1) * half
                uvs = [
                    ((u + w * r * half) / material.tile_m, up / material.tile_m) for r, w, _, up in corners
                ]
                self.at(turn_deg=360 * i / sides).face(material, points, uvs, is_smooth)
            v += length


def about(width: float, middle: float = 0) -> Span:
    return middle - width / 2, middle + width / 2


def rectangle(x: Span, y: Span) -> Outline:
    return [(x[0], y[0]), (x[1], y[0]), (x[1], y[1]), (x[0], y[1])]


def polygon(sides: int, apothem: float) -> Outline:
    """It fits a `lathe` of as many sides."""
    return [tuple(polar(360 * (i + 0.5) / sides, apothem / cos(pi / sides)).xy) for i in range(sides)]


def level(plan: Outline, z: float) -> Outline:
    return [(x, y, z) for x, y in plan]
