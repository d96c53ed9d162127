"""A night flower, which opens. It is white, for the game to tint."""

import numpy as np

from arrays import Rng, polar, vec
from burrow.anatomy import fan, horn, placed
from burrow.body import FUR, Body, Finish
from mesh import ball
from motion import wave
from rig import Clip, Pose, turn

PETALS = 10
HEART = vec(0, 1.2, 0)


def flower(_: Rng) -> Body:
    body = Body()
    body.bone("stalk", None, (0, 0, 0))
    body.add(
        "stalk",
        FUR,
        horn([vec(0, 0, 0), vec(0.2, 0.6, 0), HEART * 1.15], (0.2, 0.1, 0.1, 0.3), (0.2, 0.3, 0.2)),
    )
    for i in range(5):
        tip = HEART + polar(i * 2 * np.pi / 5, 0.25, 0.9)
        stamen = horn([HEART, tip], (0.03, 0.02), (1, 1, 1), 4, 2)
        body.add("stalk", Finish(0.5, "#ffffff", 2), stamen, ball(tip, 0.09, 14, (1, 1, 1)))
    outline = [
        (0, 0, 0),
        (0.4, 0.1, 0.3),
        (0.7, 0.9, 0.5),
        (0.05, 2, 0),
        (-0.05, 2, 0),
        (-0.7, 0.9, 0.5),
        (-0.4, 0.1, 0.3),
    ]
    petal = fan(outline, [(0.02, "#808080"), (0.35, "#b8b8b8"), (0.7, "#e8e8e8"), (1, "#ffffff")], 17)
    petal.positions[:, 2] = (
        0.75 * np.sin(petal.positions[:, 1] * np.pi / 1.9) - 0.6 * petal.positions[:, 0] ** 2
    )
    for i in range(PETALS):
        body.bone(f"petal_{i}", "stalk", HEART)
        body.add(f"petal_{i}", FUR, placed(petal, HEART, -4 * (i % 2), 360 * i / PETALS))

    def spread(t: float, inner: float, outer: float) -> Pose:
        pose = Pose(body.skeleton, vec(0, 0, 0))
        pose.bend("stalk", 2 * wave(t), 0, 2 * wave(t, 0.25))
        for i in range(PETALS):
            around = turn(0, 360 * i / PETALS)
            pose.turns[f"petal_{i}"] = around @ turn((inner if i % 2 else outer) + 1.5 * wave(t)) @ around.T
        return pose

    body.clips = [Clip("shut", 4, lambda t: spread(t, 0, 2)), Clip("open", 4, lambda t: spread(t, 42, 72))]
    return body
