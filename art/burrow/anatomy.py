"""The forms that insects are made of. What comes in pairs is given for the right side."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from arrays import UP, Floats, Rng, floats, mix, smoothstep, unit, vec
from burrow.body import GLINT, SHELL, WET, Body
from burrow.colors import linear
from mesh import Mesh, ball, loft, merge, solid, sphere_points, tube
from rig import turn


def shaded(mesh: Mesh, under: str, over: str) -> Mesh:
    """Paler on top, which keeps a form round in the even light of glowing blocks."""
    share = smoothstep(-0.6, 0.95, mesh.normals[:, 1])
    return replace(mesh, colors=mesh.colors * mix(linear(under), linear(over), share))


def placed(mesh: Mesh, at: ArrayLike, pitch: float = 0, yaw: float = 0, roll: float = 0) -> Mesh:
    matrix = turn(pitch, yaw, roll).T
    return replace(mesh, positions=mesh.positions @ matrix + floats(at), normals=mesh.normals @ matrix)


def egg(radii: ArrayLike, taper: float = 0, ribs: int = 0, sides: int = 16) -> Mesh:
    """White, and along Z. `taper` narrows its back, and each of its `ribs` overlaps the next."""
    width, height, length = floats(radii)
    if ribs:
        steps = [(rib + share) / ribs for rib in range(ribs) for share in (0.02, 0.3, 0.65, 0.97)]
        swell, shade = np.tile((0.94, 0.99, 1.02, 1.03), ribs), np.tile((0.2, 0.75, 1, 1.25), ribs)
        swell[:2], shade[:2] = 1, 1
    else:
        steps = list(np.linspace(0.02, 0.98, sides * 2 // 3))
        swell = shade = np.ones(len(steps))
    around = np.arange(sides) * 2 * np.pi / sides
    rings = []
    for step, grown in zip(steps, swell, strict=True):
        z = -np.cos(np.pi * step)
        r = np.sin(np.pi * step) * (1 - taper * z) * grown
        rings.append(floats([(width * r * np.cos(a), height * r * np.sin(a), length * z) for a in around]))
    return loft(rings, np.repeat(shade[:, None], 3, axis=1))


def curve(points: ArrayLike, count: int) -> Floats:
    """The Bézier curve that these points steer."""
    share = np.linspace(0, 1, count)[:, None, None]
    rows = np.tile(floats(points), (count, 1, 1))
    while rows.shape[1] > 1:
        rows = rows[:, :-1] * (1 - share) + rows[:, 1:] * share
    return floats(rows[:, 0])


def horn(points: ArrayLike, radii: ArrayLike, color: ArrayLike, sides: int = 6, count: int = 7) -> Mesh:
    """A curved tube, whose `radii` are spread evenly along it."""
    widths = np.interp(np.linspace(0, 1, count), np.linspace(0, 1, np.size(radii)), floats(radii))
    return tube(curve(points, count), widths, sides, color, caps=True)


def fur(rng: Rng, at: ArrayLike, radii: ArrayLike, tufts: int, length: float, color: str) -> Mesh:
    """Locks that stand out from an ellipsoid, and are swept back."""
    locks = []
    for way in sphere_points(tufts):
        root = floats(at) + 0.8 * way * floats(radii)
        tip = root + unit(way + vec(0, 0, 0.7) + rng.normal(0, 0.15, 3)) * length * rng.uniform(0.8, 1.2)
        shades = linear(color) * vec(0.5, 0.85, 1)[:, None] * (0.8 + 0.2 * way[1])
        lock = tube(np.linspace(root, tip, 3), length * vec(0.26, 0.22, 0.01), 4, shades)
        locks.append(replace(lock, normals=unit(lock.normals * 0.4 + way)))
    return merge(locks)


def fan(outline: ArrayLike, bands: list[tuple[float, str]], count: int = 28) -> Mesh:
    """A wing: rays from the outline's first point, coloured by their share of the way to its edge."""
    corners = floats(outline)
    edge = corners
    for _ in range(3):
        cut = np.stack([0.75 * edge[:-1] + 0.25 * edge[1:], 0.25 * edge[:-1] + 0.75 * edge[1:]], axis=1)
        edge = cut.reshape(-1, 3)
    edge = edge[np.linspace(0, len(edge) - 1, count).round().astype(int)]
    points = [corners[0] + (end - corners[0]) * share for share, _ in bands for end in edge]
    colors = [linear(color) * (0.72 if i % 3 == 0 else 1) for _, color in bands for i in range(count)]
    cells = [band * count + i for band in range(len(bands) - 1) for i in range(count - 1)]
    faces = [face for a in cells for face in ((a, a + 1, a + count + 1), (a, a + count + 1, a + count))]
    return solid(points, faces, colors)


def add_eyes(body: Body, at: ArrayLike, radius: float, iris: str) -> None:
    """Large and glinting, so that a face is friendly however strange."""
    eye = placed(egg(radius * vec(0.9, 1.1, 0.9), sides=12), at, yaw=-35)
    low = smoothstep(0.1, -0.8, eye.normals[:, 1])
    body.pair("head", WET, replace(eye, colors=mix(linear("#0c0a16"), linear(iris), low)))
    glints = (vec(0.3, 0.5, -0.72), 0.2), (vec(0.68, -0.1, -0.58), 0.09)
    body.pair(
        "head", GLINT, *(ball(floats(at) + way * radius, radius * r, 14, (1, 1, 1)) for way, r in glints)
    )


def add_feelers(
    body: Body, root: ArrayLike, elbow: ArrayLike, tip: ArrayLike, radius: float, color: str
) -> None:
    start, bend, end = floats(root), floats(elbow), floats(tip)
    body.bones("feeler", "head", start)
    body.bones("feeler_tip", "feeler", bend)
    arch = (bend + end) / 2 + UP * 0.25 * np.linalg.norm(end - bend)
    body.pair("feeler", SHELL, horn([start, bend], radius * vec(0.8, 1.2), linear(color), count=3))
    body.pair("feeler_tip", SHELL, horn([bend, arch, end], radius * vec(1.2, 0.7, 0.8, 1.3), linear(color)))


def add_leg(
    body: Body, name: str, parent: str, joints: ArrayLike, radius: float, colors: tuple[str, str]
) -> None:
    """`joints` are the hip, the knee and the foot."""
    hip, knee, foot = floats(joints)
    body.bones(f"thigh_{name}", parent, hip)
    body.bones(f"shin_{name}", f"thigh_{name}", knee)
    body.bones(f"foot_{name}", f"shin_{name}", foot)
    out = unit((foot - hip) * vec(1, 0, 1)) * np.linalg.norm(foot - knee)
    ankle = foot + (knee - foot) * 0.16 - out * 0.12
    thigh = horn([hip, knee], radius * vec(0.7, 1.25, 1.1, 0.6), (1, 1, 1), count=5)
    shin = horn(
        [knee, (knee + ankle) / 2 + out * 0.1, ankle], radius * vec(0.55, 0.9, 0.6, 0.35), (1, 1, 1), count=5
    )
    toe = horn([ankle, foot - out * 0.1, foot + out * 0.05], radius * vec(0.5, 0.45, 0.15), (0.4,) * 3, 5, 4)
    body.pair(f"thigh_{name}", SHELL, shaded(thigh, *colors))
    cap = ball(knee, radius * 0.8, 16, (1, 1, 1))
    body.pair(f"shin_{name}", SHELL, *(shaded(mesh, *colors) for mesh in (cap, shin, toe)))
