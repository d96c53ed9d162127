"""A pill bug. Its plates are wedges of a ball, which nest as it walks and fan out as it curls."""

import numpy as np

from arrays import Rng, floats, vec
from burrow.anatomy import add_eyes, add_feelers, add_leg, egg, placed, shaded
from burrow.body import SHELL, Body, Finish
from burrow.colors import linear
from burrow.gaits import feel, step
from mesh import Mesh, ball, solid
from motion import Gait, wave
from rig import SIDES, Clip, Pose

PLATES, MIDDLE, SPACING, AXIS_Y = 9, 4, 0.34, 0.75
WALK = Gait(speed=2.4, seconds=0.45, duty=0.55, ahead=0.3, lift=0.18)
PALE = ("#6a5868", "#d8c0b8")
# Across a plate, from its hidden front to its lip: degrees, the share of its radius, and its shade.
PROFILE = (
    (-30, 0.88, 0.2),
    (-8, 0.95, 0.45),
    (8, 0.99, 0.9),
    (21, 1.02, 1.1),
    (25, 1.03, 2.2),
    (27, 0.95, 0.6),
)


def plate(radius: float) -> Mesh:
    arch = np.linspace(-0.12, np.pi + 0.12, 17)
    points, shades = [], []
    for degrees, share, shade in PROFILE:
        lean = np.radians(degrees)
        for a in arch:
            depth = (0.22 + 0.78 * abs(np.sin(a))) * np.sin(lean)
            points.append(radius * share * vec(1.03 * np.cos(a), np.sin(a) * np.cos(lean), depth))
            shades.append([shade] * 3)
    cells = [row * 17 + i for row in range(len(PROFILE) - 1) for i in range(16)]
    return solid(points, [face for a in cells for face in ((a, a + 1, a + 18), (a, a + 18, a + 17))], shades)


def clips(body: Body) -> list[Clip]:
    def curled(share: float, t: float) -> Pose:
        pose = Pose(body.skeleton, vec(0, 1.95 * share + 0.03 * wave(t), 0))
        for i in range(PLATES):
            pose.bend(f"plate_{i}", np.sign(i - MIDDLE) * share * (25 + 0.6 * wave(t)))
        pose.bend("head", -25 * share)
        feel(pose, t, 10 - 6 * share)
        for name, side in SIDES:
            for pair in range(7):
                pose.bend(f"thigh_{pair}.{name}", 0, 0, -side * 100 * share)
        return pose

    def walk(t: float) -> Pose:
        pose = curled(0, t)
        pose.bend(f"plate_{MIDDLE}", 0, 0, wave(t))
        return step(pose, WALK, t, 0.22)

    def peek(t: float) -> Pose:
        pose = curled(0.62 + 0.03 * wave(2 * t), 2 * t)
        pose.bend(f"plate_{MIDDLE}", 48)
        pose.bend("head", 8, 0, 6 * wave(t))
        return pose

    return [
        Clip("idle", 3, lambda t: step(curled(0, t))),
        Clip("walk", WALK.seconds, walk),
        Clip("sleep", 4, lambda t: curled(1, t)),
        Clip("talk", 3, peek),
    ]


def pill_bug(_: Rng) -> Body:
    body = Body()
    for i in sorted(range(PLATES), key=lambda i: abs(i - MIDDLE)):
        bone, out = f"plate_{i}", i - MIDDLE
        at, radius, lean = vec(0, AXIS_Y, out * SPACING), 2.1 - 0.022 * out**2, 10 + 14 * out
        body.bone(bone, f"plate_{i - np.sign(out)}" if out else None, at)
        body.add(bone, SHELL, shaded(placed(plate(radius), at, lean), "#443c68", "#8c8cc0"))
        body.add(bone, SHELL, ball(at + vec(0, 0.2, 0), (radius * 0.88, 0.6, 0.7), 24, linear("#40344c")))
        for a in 0.75, 1.25:
            spot = ball(radius * vec(1.03 * np.cos(a), np.sin(a) * 0.96, 0.25), 0.08, 10, linear("#e0c0ff"))
            body.pair(bone, Finish(0.4, "#c890ff", 1.5), placed(spot, at, lean))
    body.bone("head", "plate_0", (0, 0.9, -1.9))
    body.add("head", SHELL, shaded(placed(egg((1.05, 0.68, 0.9)), (0, 0.9, -2.5)), *PALE))
    add_eyes(body, (0.55, 1.08, -3.1), 0.24, "#7050b0")
    add_feelers(body, (0.25, 0.8, -3.3), (0.8, 1.1, -3.9), (1.5, 0.5, -4.3), 0.07, PALE[1])
    for pair in range(7):
        z = (pair - 3) * SPACING
        joints = floats([(1.2, 0.55, z), (2.05, 0.68, z * 1.5), (2.5, 0, z * 1.9)])
        add_leg(body, str(pair), f"plate_{pair + 1}", joints, 0.11, PALE)
    body.clips = clips(body)
    return body
