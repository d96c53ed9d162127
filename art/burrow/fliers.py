"""The moth and the firefly. The origin of each is in its thorax."""

import numpy as np

from arrays import Rng, floats, vec
from burrow.anatomy import add_eyes, add_feelers, curve, egg, fan, fur, horn, placed, shaded
from burrow.body import FUR, MEMBRANE, SHELL, Body, Finish
from burrow.colors import linear
from burrow.gaits import feel
from mesh import ball, tube
from motion import wave
from rig import SIDES, Clip, Pose

DUST = Finish(0.85, "#2c4440")
MOONLIGHT = Finish(0.5, "#ffe0a0", 1.6)


def flier(size: float, leg_color: str) -> Body:
    """The bones that both have, and six legs that dangle."""
    body = Body()
    body.bone("thorax", None, (0, 0, 0))
    body.bone("head", "thorax", size * vec(0, 0.1, -0.6))
    body.bone("abdomen", "thorax", size * vec(0, 0, 0.5))
    body.bones("wing", "thorax", size * vec(0.3, 0.35, -0.1))
    body.bones("hind_wing", "thorax", size * vec(0.3, 0.25, 0.2))
    body.bones("legs", "thorax", size * vec(0.3, -0.4, 0))
    for z in -0.4, 0, 0.4:
        path = floats(
            [(0.3, -0.4, z), (1.1, -0.6, 1.6 * z - 0.5), (0.5, -1.1, 1.5 * z), (0.45, -1.5, 1.7 * z + 0.2)]
        )
        body.pair("legs", FUR, horn(size * path, size * vec(0.11, 0.08, 0.03), linear(leg_color), 5))
    return body


def hover(body: Body, t: float, beats: int, sweep: float, pitch: float, bob: float, nod: float = 0) -> Pose:
    pose = Pose(body.skeleton, vec(0, bob * wave(t, 0.35), 0))
    pose.bend("thorax", pitch + 2 * wave(t, 0.2))
    pose.bend("head", -0.8 * pitch + nod * wave(t), 0, nod * wave(t, 0.25))
    pose.bend("abdomen", 8 + 5 * wave(t, 0.5))
    feel(pose, t, 6)
    for name, side in SIDES:
        pose.bend(f"wing.{name}", 0, 0, side * (10 + sweep * wave(beats * t)))
        pose.bend(f"hind_wing.{name}", 0, 0, side * (4 + 0.8 * sweep * wave(beats * t, 0.1)))
        pose.bend(f"legs.{name}", -0.4 * pitch + 6 * wave(t, 0.6))
    return pose


def moth(rng: Rng) -> Body:
    body = flier(1, "#b07898")
    body.add(
        "thorax",
        FUR,
        egg((0.6, 0.6, 0.8), sides=10),
        fur(rng, (0, 0, -0.1), (0.7, 0.7, 0.8), 80, 0.55, "#fff4e4"),
    )
    body.add(
        "abdomen", FUR, shaded(placed(egg((0.52, 0.52, 1.2), 0.2, 6, 12), (0, 0, 1.5)), "#c0a0b0", "#fff0e0")
    )
    body.add("head", FUR, shaded(placed(egg((0.55, 0.48, 0.48)), (0, 0.2, -1.05)), "#d8b8b8", "#fff8ec"))
    add_eyes(body, (0.32, 0.24, -1.3), 0.26, "#8048b0")

    elbow, tip = vec(0.35, 0.95, -1.3), vec(1.2, 2.1, -1.5)
    add_feelers(body, (0.15, 0.6, -1.2), elbow, tip, 0.03, "#e8b060")
    for i, at in enumerate(curve([elbow, (elbow + tip) / 2 + vec(0, 0.36, 0), tip], 11)):
        for way in vec(1, -0.3, 0), vec(-0.7, 0.75, 0):
            end = at + way * 0.36 * np.sin(np.pi * (i + 1.5) / 13)
            body.pair("feeler_tip", DUST, tube([at, end], (0.04, 0.015), 3, linear("#ffd088")))

    bands = [(0.02, "#fff4e0"), (0.25, "#d8f8d8"), (0.6, "#88e0b8"), (0.8, "#58b8b0"), (0.84, "#f0f8d8")]
    bands += [(0.9, "#f0f8d8"), (0.93, "#a868b8"), (1.0, "#7848a0")]
    fore = [
        (0.3, -0.2),
        (1.5, -1.5),
        (4.2, -2.3),
        (5.6, -1.9),
        (4.6, -0.4),
        (3.9, 0.9),
        (1.8, 0.8),
        (0.3, 0.3),
    ]
    hind = [(0.3, 0.2), (2, 0.3), (3.8, 1), (3.4, 2.5), (2.4, 3), (2.7, 5.6), (2, 5.6), (1.4, 3), (0.4, 1.2)]
    for bone, y, outline, (x, z) in ("wing", 0.35, fore, (3.1, -0.7)), ("hind_wing", 0.25, hind, (2.1, 1.5)):
        body.pair(bone, DUST, fan([(a, y, b) for a, b in outline], bands, 37))
        body.pair(bone, DUST, placed(egg((0.5, 0.03, 0.42), sides=14), (x, y, z)))
        body.pair(
            bone, FUR, shaded(placed(egg((0.42, 0.06, 0.35), sides=14), (x, y, z)), "#583078", "#583078")
        )
        body.pair(bone, MOONLIGHT, ball((x, y, z), (0.24, 0.09, 0.2), 30, linear("#ffe8b0")))
    body.clips = [
        Clip("idle", 1.3, lambda t: hover(body, t, 1, 24, 48, 0.2)),
        Clip("walk", 0.8, lambda t: hover(body, t, 1, 38, 18, 0.16)),
        Clip("talk", 1.5, lambda t: hover(body, t, 1, 16, 58, 0.14, 6)),
    ]
    return body


def firefly(_: Rng) -> Body:
    body, dark = flier(0.36, "#40304c"), ("#282038", "#68588c")
    body.add("thorax", SHELL, shaded(placed(egg((0.27, 0.24, 0.27)), (0, 0.03, -0.04)), "#a03820", "#ff8848"))
    body.add("head", SHELL, shaded(placed(egg((0.27, 0.23, 0.22)), (0, 0.06, -0.38)), *dark))
    add_eyes(body, (0.15, 0.09, -0.5), 0.125, "#68a030")
    add_feelers(body, (0.06, 0.24, -0.44), (0.13, 0.48, -0.5), (0.34, 0.62, -0.76), 0.016, dark[1])
    lantern = Finish(0.4, "#e8ff70", 3)
    body.pair("feeler_tip", lantern, ball((0.34, 0.62, -0.76), 0.035, 12, (1, 1, 0.5)))
    body.add("abdomen", SHELL, shaded(placed(egg((0.26, 0.23, 0.3), 0, 3, 14), (0, 0, 0.32)), *dark))
    body.add("abdomen", lantern, placed(egg((0.29, 0.27, 0.36), 0.12, 4, 14), (0, -0.02, 0.6)))
    case = placed(egg((0.15, 0.05, 0.42), 0.15, sides=12), (0.33, 0.36, 0.3), -28, 35, -15)
    body.pair("thorax", SHELL, shaded(case, *dark))
    wing = floats(
        [(0.1, 0.13, 0), (0.5, 0.13, -0.12), (1.15, 0.13, 0.05), (1.1, 0.13, 0.4), (0.2, 0.13, 0.2)]
    )
    for bone, shape in ("wing", wing), ("hind_wing", wing * vec(0.75, 0.7, 1) + vec(0, 0, 0.16)):
        body.pair(bone, MEMBRANE, fan(shape, [(0.02, "#fff0c0"), (0.6, "#e0f8ff"), (1, "#ffffff")], 13))
    body.clips = [
        Clip("idle", 0.8, lambda t: hover(body, t, 8, 26, 24, 0.05)),
        Clip("walk", 0.7, lambda t: hover(body, t, 8, 32, 4, 0.03)),
        Clip("talk", 0.8, lambda t: hover(body, t, 8, 26, 30, 0.07, 9)),
    ]
    return body
