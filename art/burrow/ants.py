"""A worker ant, the leaf that it carries, and the queen."""

from dataclasses import replace

import numpy as np

from arrays import Rng, floats, vec
from burrow.anatomy import add_eyes, add_feelers, add_leg, egg, fan, fur, horn, placed, shaded
from burrow.body import FUR, MEMBRANE, SHELL, Body, Finish
from burrow.colors import linear
from burrow.gaits import walker_clips
from mesh import ball, tube
from motion import Gait

WALK = Gait(speed=3, seconds=0.7, duty=0.55, ahead=0.58, lift=0.35)
AMBER = Finish(0.4, "#ffb347", 1.8)
LEGS = (
    [(0.3, 1.55, -0.85), (1.05, 2.2, -1.4), (1.55, 0, -2.05)],
    [(0.35, 1.5, -0.45), (1.35, 2.25, -0.35), (2.15, 0, -0.2)],
    [(0.3, 1.5, -0.05), (1.25, 2.4, 0.85), (1.9, 0, 2.0)],
)


def forebody(colors: tuple[str, str], dark: str, iris: str) -> Body:
    """All of an ant but its abdomen."""
    body = Body()
    body.bone("thorax", None, (0, 1.7, -0.4))
    body.bone("head", "thorax", (0, 2.05, -1.25))
    body.bone("abdomen", "thorax", (0, 1.7, 0.6))
    body.bones("jaw", "head", (0.27, 1.92, -2.3))
    chest = [
        placed(egg((0.48, 0.52, 0.6)), (0, 1.87, -0.78)),
        placed(egg((0.38, 0.42, 0.62), 0.15, 3, 12), (0, 1.68, -0.1), -12),
        placed(egg((0.2, 0.36, 0.17), sides=10), (0, 1.8, 0.56)),
    ]
    body.add("thorax", SHELL, *(shaded(mesh, *colors) for mesh in chest))
    body.add(
        "head", SHELL, shaded(placed(egg((0.66, 0.58, 0.72), -0.16, sides=20), (0, 2.25, -1.8), -22), *colors)
    )
    jaw = [(0.27, 1.95, -2.2), (0.55, 1.8, -2.65), (0.06, 1.72, -2.85)]
    body.pair("jaw", SHELL, horn(jaw, (0.13, 0.15, 0.1, 0.02), linear(dark)))
    add_eyes(body, (0.43, 2.35, -2.08), 0.28, iris)
    add_feelers(body, (0.17, 2.62, -2.1), (0.55, 3.5, -2.1), (1.05, 3.35, -3.2), 0.05, dark)
    body.pair("feeler_tip", AMBER, ball((1.05, 3.35, -3.2), 0.11, 20, linear("#ffd080")))
    for number, joints in enumerate(LEGS):
        add_leg(body, str(number), "thorax", joints, 0.14, colors)
    return body


def ant(_: Rng) -> Body:
    body = forebody(("#5a1c14", "#e8763a"), "#6a2a1a", "#a8501c")
    abdomen = placed(egg((0.82, 0.8, 1.2), 0.2, 6, 18), (0, 1.72, 1.78), 10)
    body.add("abdomen", SHELL, shaded(abdomen, "#4a1614", "#d85e2e"))
    body.clips = walker_clips(body.skeleton, WALK, 1)
    return body


def queen(rng: Rng) -> Body:
    """As large as a worker: the game scales her."""
    body = forebody(("#3a1430", "#b8506a"), "#d8a048", "#c07820")
    at, radii = vec(0, 1.35, 2.55), vec(1.3, 1.25, 2.0)
    body.add("abdomen", SHELL, shaded(placed(egg(radii, 0.12, 8, 20), at), "#6a3048", "#f0c8a0"))
    for rib in range(2, 7):
        z = -np.cos(np.pi * rib / 8)
        r = np.sin(np.pi * rib / 8) * (1 - 0.12 * z)
        band = [at + radii * vec(r * np.cos(a), r * np.sin(a), z) for a in np.linspace(-0.7, np.pi + 0.7, 16)]
        body.add("abdomen", AMBER, tube(band, 0.04, 4, linear("#ffc060")))
    body.add("thorax", FUR, fur(rng, (0, 2.0, -1.05), (0.6, 0.6, 0.25), 44, 0.46, "#fff0dc"))
    for angle in np.linspace(0, 2 * np.pi, 7, endpoint=False):
        out = vec(np.sin(angle), 0, -np.cos(angle))
        root = vec(0, 2.7, -1.62) + 0.27 * out
        tip = root + 0.2 * out + vec(0, 0.55 + 0.15 * np.cos(angle), 0)
        body.add(
            "head",
            SHELL,
            horn([root, root + vec(0, 0.3, 0), tip], (0.14, 0.08, 0.02), linear("#ffc850"), 5, 4),
        )
        body.add("head", AMBER, ball(tip, 0.06, 12, linear("#ffe0a0")))
    wing = floats(
        [(0, 0, 0), (0.7, 0.9, 0.2), (2.2, 2.1, 1.4), (3.0, 1.9, 2.4), (2, 0.9, 2.0), (0.3, 0.1, 0.5)]
    )
    bands = [(0.02, "#ffd890"), (0.6, "#e8d8ff"), (0.94, "#c0f0ff"), (1.0, "#ffd890")]
    for shape in wing, wing * vec(0.95, 0.3, 0.9):
        body.pair("thorax", MEMBRANE, fan(shape + vec(0.25, 2.25, -0.5), bands, 19))
    body.clips = [
        replace(clip, seconds=clip.seconds * 1.6) for clip in walker_clips(body.skeleton, WALK, 1)[::2]
    ]
    return body


def leaf(_: Rng) -> Body:
    """Held by its stalk, at the origin, like a sail."""
    body = Body()
    body.bone("leaf", None, (0, 0, 0))
    edge = [
        (0, 0.2, 0),
        (0.3, 0.4, -1),
        (0.5, 1.7, -1.1),
        (0, 3.4, 0.5),
        (0.1, 3.4, 0.7),
        (0.5, 2, 1.4),
        (0.3, 0.9, 0.9),
    ]
    blade = fan([*edge, (0, 0.2, 0)], [(0.02, "#b8e060"), (0.5, "#68b838"), (1, "#8cd048")])
    body.add("leaf", Finish(0.6, "#142808"), blade)
    body.add(
        "leaf", FUR, horn([(0, -0.2, 0), (0.1, 1.5, 0), (0.1, 3.1, 0.55)], (0.07, 0.02), linear("#d0e888"))
    )
    return body
