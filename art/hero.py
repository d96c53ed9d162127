"""The hiker as one skinned mesh."""

from dataclasses import replace

import numpy as np

from arrays import Rng, floats, vec
from hero_clips import CLIPS, SKELETON
from hiker import HAIR, JACKET, LEATHER, SKIN, TROUSERS, WOOL, backpack, hat, head, scarf, shades, torso
from mesh import Mesh, ball, column, merge, tube
from occlusion import occluded
from rig import SIDES, Figure, Part, chain, figure, rigid

# Brings the top of the hat to 1.8 m.
RISE = vec(0, 0.04, 0)


def features() -> list[Mesh]:
    smile = [(-0.026, 1.532, -0.1), (-0.012, 1.524, -0.105), (0.012, 1.524, -0.105), (0.026, 1.532, -0.1)]
    brow = floats([(0.02, 1.618, -0.108), (0.04, 1.622, -0.103), (0.06, 1.616, -0.092)])
    return [
        tube(smile, 0.004, 4, SKIN * vec(0.4, 0.2, 0.2)),
        *(tube(brow * vec(side, 1, 1), 0.005, 4, HAIR) for _, side in SIDES),
        column([(1.43, 0.055, 0.055, 0), (1.53, 0.055, 0.055, 0)], 8, SKIN * 0.8),
    ]


def large_head() -> Mesh:
    """Enlarged, so that the face reads at the distance of a following camera."""
    mesh, middle = merge([*head(), *features(), hat()]), vec(0, 1.6, 0)
    return replace(mesh, positions=middle + (mesh.positions - middle) * 1.1)


def body() -> list[Part]:
    groups = [mesh.moved(RISE) for mesh in (merge(torso()), large_head(), merge(scarf()), merge(backpack()))]
    colors = occluded(merge(groups), 0.42, 0.2).colors
    shaded = np.split(colors, np.cumsum([len(group.positions) for group in groups[:-1]]))
    trunk, face, wrap, pack = (replace(g, colors=c) for g, c in zip(groups, shaded, strict=True))

    x, y, _ = trunk.positions.T
    weights = chain(y, "hips", ("spine", 0.98, 1.14), ("chest", 1.14, 1.36))
    # The hem follows the thighs a little, or they would come through it.
    hem = chain(y, "hips", ("thigh", 1.02, 0.76))["thigh"] * 0.7
    weights["hips"] -= hem
    weights |= {bone: hem * share for bone, share in chain(x, "thigh.L", ("thigh.R", -0.1, 0.1)).items()}
    # The pack is stiff, but its straps bend with the coat.
    straps = chain(pack.positions[:, 1], "hips", ("spine", 0.98, 1.14), ("chest", 1.14, 1.36))
    stiff = pack.positions[:, 2] > 0.05
    straps = {
        bone: np.where(stiff, {"spine": 0.4, "chest": 0.6}.get(bone, 0), w) for bone, w in straps.items()
    }
    return [(trunk, weights), rigid(face, "head"), rigid(wrap, "chest"), (pack, straps)]


def leg(name: str, side: int) -> Part:
    breeches = [
        (0.33, 0.064, 0.068, 0.008),
        (0.37, 0.076, 0.08, 0.004),
        (0.43, 0.076, 0.083, -0.004),
        (0.49, 0.077, 0.086, -0.012),
        (0.55, 0.081, 0.089, -0.01),
        (0.7, 0.09, 0.098, -0.006),
        (0.88, 0.088, 0.098, 0),
        (0.95, 0.05, 0.06, 0),
    ]
    sock = [(0.15, 0.05, 0.053, 0.01), (0.27, 0.06, 0.065, 0.014), (0.35, 0.05, 0.052, 0.008)]
    cuff = [(0.17, 0.064, 0.068, 0.01), (0.205, 0.066, 0.07, 0.01)]
    boot = [(0.025, 0.066, 0.135, -0.045), (0.07, 0.066, 0.13, -0.043), (0.105, 0.058, 0.085, -0.008)]
    parts = [
        column(breeches, 10, shades(TROUSERS, 0.6, 1, 1.2, 1.4, 1.25, 1.1, 0.8, 0.8)),
        column(sock, 8, shades(WOOL, 0.6, 0.85, 0.6)),
        column(cuff, 10, JACKET * 0.7),
        column([*boot, (0.18, 0.059, 0.064, 0.01)], 10, shades(LEATHER, 0.9, 1.4, 1.2, 1), 0.2),
        column([(0, 0.069, 0.14, -0.045), (0.03, 0.071, 0.142, -0.045)], 10, (0.03, 0.024, 0.02), 0.25),
    ]
    mesh = occluded(merge(parts), 0.3, 0.12).moved((side * 0.1, 0, 0))
    joints = (f"thigh.{name}", 1.0, 0.84), (f"shin.{name}", 0.56, 0.42), (f"foot.{name}", 0.17, 0.08)
    return mesh, chain(mesh.positions[:, 1], "hips", *joints)


def arm(name: str, side: int) -> Part:
    sleeve = [
        (0.915, 0.044, 0.046, 0),
        (0.955, 0.046, 0.048, 0),
        (0.97, 0.055, 0.058, 0),
        (1.1, 0.059, 0.063, 0),
        (1.15, 0.059, 0.065, 0.003),
        (1.2, 0.062, 0.066, 0),
        (1.3, 0.068, 0.074, 0),
        (1.41, 0.073, 0.079, 0),
        (1.452, 0.056, 0.064, 0),
        (1.472, 0.022, 0.032, 0),
    ]
    parts = [
        column(sleeve, 10, shades(JACKET, 0.4, 0.4, 0.95, 1, 0.85, 1, 1, 1.05, 1.1, 1.1)),
        ball((0, 0.865, 0), (0.042, 0.062, 0.05), 30, SKIN),
        ball((-side * 0.016, 0.872, -0.044), (0.018, 0.032, 0.019), 12, SKIN),
    ]
    mesh = occluded(merge(parts), 0.3, 0.12).moved((side * 0.235, 0, 0))
    joints = (f"forearm.{name}", 1.21, 1.09), (f"hand.{name}", 0.95, 0.89)
    return mesh, chain(mesh.positions[:, 1], f"upper_arm.{name}", *joints)


def hero(_: Rng) -> Figure:
    return figure([*body(), *(limb(*side) for limb in (leg, arm) for side in SIDES)], SKELETON, CLIPS)
