"""A rhinoceros beetle."""

from dataclasses import replace

import numpy as np

from arrays import Rng, mix, smoothstep, vec
from burrow.anatomy import add_eyes, add_feelers, add_leg, egg, horn, placed, shaded
from burrow.body import SHELL, Body, Finish
from burrow.colors import linear
from burrow.gaits import walker_clips
from mesh import Mesh, ball
from motion import Gait

WALK = Gait(speed=2.4, seconds=0.9, duty=0.58, ahead=0.62, lift=0.35)
DARK = ("#161830", "#44558c")
LEGS = (
    [(0.7, 1.2, -1.1), (1.75, 1.75, -1.7), (2.15, 0, -2.5)],
    [(0.8, 1.1, 0), (2.1, 1.6, 0), (2.75, 0, 0.1)],
    [(0.8, 1.1, 1), (2.05, 1.6, 1.7), (2.5, 0, 2.7)],
)


def iridescent(mesh: Mesh) -> Mesh:
    """From violet at the sides, through blue, to green on top."""
    up = mesh.normals[:, 1]
    colors = mix(linear("#38206c"), linear("#2468c0"), smoothstep(-0.4, 0.35, up))
    return replace(mesh, colors=mix(colors, linear("#38d0a8"), smoothstep(0.35, 1, up)))


def beetle(_: Rng) -> Body:
    body = Body()
    body.bone("thorax", None, (0, 1.5, -0.4))
    body.bone("head", "thorax", (0, 1.55, -1.7))
    body.bone("abdomen", "thorax", (0, 1.7, -0.2))
    body.bones("jaw", "head", (0.25, 1.15, -2.7))

    at, radii = vec(0.48, 2, 1.3), vec(1.2, 1.3, 2.05)
    body.pair("abdomen", SHELL, iridescent(placed(egg(radii, 0.08, sides=24), at)))
    body.add("abdomen", SHELL, shaded(placed(egg((1.35, 0.8, 2), 0, 6, 12), (0, 1.35, 1.1)), *DARK))
    for angle in 0.35, 0.9:
        for z in np.linspace(-0.5, 0.75, 5):
            r = np.sqrt(1 - z * z) * (1 - 0.08 * z) * 0.98
            spot = at + radii * vec(r * np.cos(angle), r * np.sin(angle), z)
            body.pair("abdomen", Finish(0.4, "#70ffe0", 1.6), ball(spot, 0.1 * r, 12, linear("#a0ffe8")))

    body.add("thorax", SHELL, iridescent(placed(egg((1.3, 1.05, 0.98), -0.12, sides=22), (0, 2, -1), -12)))
    upper = [(0, 2.6, -1.1), (0, 3.7, -1.5), (0, 3.6, -2.6)]
    body.add("thorax", SHELL, shaded(horn(upper, (0.5, 0.24, 0.15, 0.03), (1, 1, 1), 8, 9), *DARK))

    body.add("head", SHELL, shaded(placed(egg((0.78, 0.62, 0.75)), (0, 1.5, -2.15)), *DARK))
    great = horn(
        [(0, 1.6, -2.5), (0, 1.8, -4), (0, 3.2, -4.2), (0, 4, -3.6)],
        (0.36, 0.24, 0.18, 0.17),
        (1, 1, 1),
        8,
        12,
    )
    prong = horn(
        [(0, 3.8, -3.74), (0.4, 4.2, -3.5), (0.42, 4.6, -3.1)], (0.17, 0.14, 0.02), linear("#e8d8b0")
    )
    ivory = mix(linear(DARK[1]), linear("#e8d8b0"), smoothstep(1.9, 3.6, great.positions[:, 1]))
    body.add("head", SHELL, replace(great, colors=ivory))
    body.pair("head", SHELL, prong)
    body.pair(
        "jaw",
        SHELL,
        horn([(0.25, 1.2, -2.6), (0.4, 1, -2.95), (0.08, 0.95, -3.05)], (0.12, 0.03), linear("#c8a060")),
    )
    add_eyes(body, (0.56, 1.66, -2.5), 0.27, "#28a0a0")
    add_feelers(body, (0.6, 1.3, -2.5), (1.1, 1.35, -2.8), (1.45, 1.6, -3.2), 0.055, "#c8a060")
    for number, joints in enumerate(LEGS):
        add_leg(body, str(number), "thorax", joints, 0.25, DARK)
    body.clips = walker_clips(body.skeleton, WALK, 1)
    return body
