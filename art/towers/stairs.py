"""Steps and railings. The steps are only seen: what one walks on is a ramp through their middles."""

from mathutils import Vector

from towers.geometry import UP, Outline, Point
from towers.materials import DRESSED, STONE, TIMBER
from towers.plan import Part

RISE_M = 0.2
RAIL_M = 1.0


def flight(part: Part, left: Outline, right: Outline, floor: float | None = None) -> None:
    """Each side is given by its foot and its head. It stands on `floor`, or else has a sloping underside."""
    (a, b), (c, d) = ([Vector(point) for point in side] for side in (left, right))
    count = round((b.z - a.z) / RISE_M)
    rise = UP * (b.z - a.z) / count
    lefts, rights = (
        [foot.lerp(head, i / count) for i in range(count + 1)] for foot, head in ((a, b), (c, d))
    )
    for i in range(count):
        p, q, r, s = lefts[i], rights[i], rights[i + 1], lefts[i + 1]
        part.decor.face(DRESSED, (p, q, q + rise, p + rise))
        part.decor.face(DRESSED, (p + rise, q + rise, r, s))
        part.decor.face(DRESSED, (p, p + rise, s))
        part.decor.face(DRESSED, (q, r, q + rise))
    slope = (a, c, d, b)
    under = [Vector((p.x, p.y, p.z - 0.5 if floor is None else floor - 0.05)) for p in slope]
    part.solid.loft(STONE, under, slope, "")
    if floor is None:
        # Two triangles, because a winding flight's underside is twisted.
        part.solid.face(DRESSED, under[2::-1])
        part.solid.face(DRESSED, (under[0], under[3], under[2]))
    part.barrier.loft(STONE, slope, [p + rise / 2 for p in slope], "f")


def railing(part: Part, start: Point, end: Point, has_first_post: bool = True) -> None:
    a, b = Vector(start), Vector(end)
    up = UP * RAIL_M
    part.trinkets.beam(TIMBER, a + up, b + up, 0.09, "")
    count = max(round((b - a).xy.length / 0.42), 1)
    for i in range(0 if has_first_post else 1, count + 1):
        foot = a.lerp(b, i / count)
        if i in (0, count):
            part.trinkets.beam(TIMBER, foot - 0.1 * up, foot + 1.15 * up, 0.15, "f")
        else:
            part.trinkets.beam(TIMBER, foot - 0.1 * up, foot + up, 0.05, "")
    aside = (b - a).cross(UP).normalized() * 0.04
    fence = (a, b, b + 1.1 * up, a + 1.1 * up)
    part.barrier.loft(TIMBER, [p - aside for p in fence], [p + aside for p in fence])


def doorstep(part: Part, width: float, height: float) -> None:
    """Steps from the ground up to a door at the origin, which faces -Y."""
    x = width / 2
    part.solid.box(DRESSED, (-x, x), (-1.2, 0), (0, height), "f")
    flight(part, ((-x, -2.3, 0), (-x, -1.2, height)), ((x, -2.3, 0), (x, -1.2, height)), 0)
