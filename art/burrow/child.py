"""A child in a yellow raincoat, on the hiker's skeleton. The game scales it down."""

import numpy as np

import hero_clips
from arrays import Rng, floats, vec
from burrow.anatomy import egg, horn, placed, shaded
from burrow.body import FUR, GLINT, SHELL, WET, Body, Finish
from burrow.colors import linear
from hero_clips import RELAXED, SKELETON, arm, leg, trunk
from mesh import ball, column, merge, tube
from motion import eased, keyed, wave
from rig import SIDES, Clip, Pose, chain

COAT, BOOT, SKIN, HAIR = (linear(name) for name in ("#ffc828", "#e03c34", "#f0b48c", "#5c3020"))
OILSKIN = Finish(0.5)


def add_head(body: Body) -> None:
    middle = vec(0, 1.75, -0.02)
    body.add("head", FUR, shaded(placed(egg((0.25, 0.235, 0.24)), middle), "#d89878", "#f8c8a0"))
    body.add(
        "head",
        OILSKIN,
        shaded(placed(egg((0.3, 0.3, 0.3), 0.12), (0, 1.78, 0.09), -12), "#d08c18", "#ffd030"),
    )
    brim = [
        middle + vec(0.26 * np.cos(a), 0.02 + 0.26 * np.sin(a), -0.1 - 0.03 * np.sin(a))
        for a in np.linspace(-1.5, 4.7, 20)
    ]
    body.add(
        "head",
        OILSKIN,
        tube(brim, 0.04, 6, COAT),
        horn([(0, 1.9, 0.22), (0, 1.95, 0.4), (0, 1.84, 0.5)], (0.14, 0.01), COAT),
    )
    for x, y in (-0.15, 1.87), (-0.06, 1.9), (0.05, 1.905), (0.15, 1.88):
        body.add("head", FUR, ball((x, y, -0.19 + abs(x) * 0.25), (0.075, 0.07, 0.05), 20, HAIR))
    # Half a turn of this bone hides the eyes in the head, and brings out the lashes.
    body.bone("eyes", "head", (0, 1.75, -0.17))
    lash = [(0.06, 1.755, -0.09), (0.09, 1.79, -0.095), (0.122, 1.755, -0.112)]
    body.pair("eyes", FUR, horn(lash, (0.007, 0.007), HAIR, 4, 5))
    body.pair("eyes", WET, ball((0.09, 1.75, -0.238), (0.028, 0.042, 0.016), 20, linear("#201418")))
    body.pair("eyes", GLINT, ball((0.097, 1.768, -0.252), 0.008, 8, (1, 1, 1)))
    body.pair("head", FUR, ball((0.145, 1.68, -0.2), (0.04, 0.025, 0.016), 14, linear("#f08878")))
    body.add(
        "head",
        FUR,
        horn([(-0.035, 1.66, -0.24), (0, 1.63, -0.24), (0.035, 1.66, -0.24)], (0.007, 0.007), HAIR, 4, 5),
    )


def add_coat(body: Body) -> None:
    rows = [
        (0.66, 0.33, 0.29),
        (0.7, 0.335, 0.295),
        (0.9, 0.27, 0.23),
        (1.15, 0.22, 0.18),
        (1.38, 0.21, 0.16),
        (1.5, 0.15, 0.12),
    ]
    coat = column([(*row, 0) for row in rows], 16, COAT * vec(0.5, 0.8, 0.85, 0.95, 1, 0.7)[:, None])
    buttons = [
        ball((0, y, -z), 0.026, 12, linear("#284868")) for y, z in ((0.9, 0.23), (1.1, 0.19), (1.3, 0.168))
    ]
    mesh = merge([coat, *buttons])
    body.coats[OILSKIN].append(
        (mesh, chain(mesh.positions[:, 1], "hips", ("spine", 0.98, 1.14), ("chest", 1.14, 1.36)))
    )
    body.add(
        "chest", FUR, shaded(placed(egg((0.17, 0.19, 0.1), sides=12), (0, 1.22, 0.23)), "#1c5860", "#38a8a8")
    )


def add_limbs(body: Body, name: str, side: int) -> None:
    sleeve = column(
        [
            (0.93, 0.08, 0.08, 0),
            (1.1, 0.074, 0.074, 0),
            (1.2, 0.074, 0.074, 0),
            (1.42, 0.08, 0.08, 0),
            (1.48, 0.03, 0.04, 0),
        ],
        8,
        COAT * 0.9,
    )
    sleeve = sleeve.moved((side * 0.235, 0, 0))
    body.coats[OILSKIN].append(
        (sleeve, chain(sleeve.positions[:, 1], f"upper_arm.{name}", (f"forearm.{name}", 1.21, 1.09)))
    )
    body.add(f"hand.{name}", FUR, ball((side * 0.235, 0.88, 0), 0.068, 24, SKIN))
    tights = column([(y, 0.07, 0.07, 0) for y in (0.3, 0.42, 0.56, 0.88)], 8, linear("#284060")).moved(
        (side * 0.1, 0, 0)
    )
    body.coats[FUR].append(
        (tights, chain(tights.positions[:, 1], f"thigh.{name}", (f"shin.{name}", 0.56, 0.42)))
    )
    rows = [
        (0, 0.088, 0.155, -0.05),
        (0.08, 0.088, 0.15, -0.05),
        (0.16, 0.08, 0.09, 0),
        (0.37, 0.095, 0.1, 0),
    ]
    boot = column(rows, 10, BOOT * vec(0.4, 1, 1, 1)[:, None]).moved((side * 0.1, 0, 0))
    body.coats.setdefault(SHELL, []).append(
        (boot, chain(boot.positions[:, 1], f"shin.{name}", (f"foot.{name}", 0.2, 0.08)))
    )


def carry(t: float) -> Pose:
    """Holds a block overhead. It is meant for a mask on each upper arm."""
    pose = trunk(vec(0, 0, 0), 0)
    for name, _ in SIDES:
        arm(pose, name, 172 + 2 * wave(t), 0, 16, 6, 0)
    return pose


def rising(share: float, breath: float) -> Pose:
    """From lying on its back, through sitting and squatting, to standing."""
    times = (0, 0.3, 0.5, 0.75, 1)
    stages = [
        (-0.7, 90, 0, 6, 10),
        (-0.76, 5, 14, 88, 20),
        (-0.76, 0, 18, 110, 60),
        (-0.42, -25, 16, 100, 115),
        (0, 0, 0, 0, 0),
    ]
    drop, back, hunch, hip, knee = keyed(share, times, stages)
    pose = Pose(SKELETON, vec(0, drop, 0))
    pose.bend("hips", back)
    pose.bend("eyes", 180 if share < 0.2 else 0)
    pose.bend("spine", -hunch + breath)
    pose.bend("head", -14 * (1 - share), eased(share, (0, 0.3, 0.42, 0.55, 0.7), (25, 0, 35, -35, 0)))
    for name, side in SIDES:
        leg(pose, name, hip + 6 * side * (1 - share), knee, 0, 6)
        arm(pose, name, *keyed(share, (0, 0.4, 1), floats([(0, 0, 30, 20, 0), (-25, 0, 20, 10, 0), RELAXED])))
    return pose


def child(_: Rng) -> Body:
    body = Body(dict(SKELETON))
    add_head(body)
    add_coat(body)
    for name, side in SIDES:
        add_limbs(body, name, side)
    body.clips = [
        *(clip for clip in hero_clips.CLIPS if clip.name in ("idle", "run", "fall", "swim")),
        Clip("carry", 0.6, carry),
        Clip("sleep", 4, lambda t: rising(0, 2 * wave(t))),
        Clip("wake", 3, lambda t: rising(t, 0)),
    ]
    return body
