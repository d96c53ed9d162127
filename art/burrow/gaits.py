"""The poses that the insects share. Feet are planted, and the legs are solved to reach them."""

import numpy as np

from arrays import UP, Floats, floats, unit, vec
from motion import Gait, eased, wave
from rig import SIDES, Clip, Pose, Skeleton, frame


def plant(pose: Pose, leg: str, offset: Floats) -> None:
    """Puts a foot so far from its place at rest, with the knee as high as it can be."""
    bones = [f"{part}_{leg}" for part in ("thigh", "shin", "foot")]
    hip, knee, foot = (pose.skeleton[bone].at for bone in bones)
    upper, lower = np.linalg.norm(knee - hip), np.linalg.norm(foot - knee)
    span = foot + offset - pose.place(bones[0])
    length = min(float(np.linalg.norm(span)), 0.999 * float(upper + lower))
    hinge, hinge_at_rest = floats(np.cross(span, UP)), floats(np.cross(foot - hip, UP))
    down = (upper**2 - lower**2 + length**2) / (2 * length)
    joint = unit(span) * down + unit(floats(np.cross(hinge, span))) * np.sqrt(max(upper**2 - down**2, 0))
    for bone, was, now in (bones[0], knee - hip, joint), (bones[1], foot - knee, unit(span) * length - joint):
        pose.face(bone, frame(now, hinge) @ frame(was, hinge_at_rest).T)


def step(pose: Pose, gait: Gait | None = None, t: float = 0, lag: float = 0.5) -> Pose:
    """Each pair of legs is `lag` behind the last. At a half, that is an insect's two tripods."""
    pairs = sum(bone.startswith("thigh") for bone in pose.skeleton) // 2
    for pair in range(pairs):
        for name, side in SIDES:
            plant(pose, f"{pair}.{name}", gait.foot(t + pair * lag + side / 4) if gait else vec(0, 0, 0))
    return pose


def feel(pose: Pose, t: float, degrees: float) -> None:
    """The feelers are out of step with each other, and their tips trail."""
    for name, side in SIDES:
        late = t + side * 0.17
        pose.bend(f"feeler.{name}", degrees * wave(late), side * degrees * 0.7 * wave(late, 0.25))
        pose.bend(f"feeler_tip.{name}", degrees * 1.3 * wave(late, 0.15))


def chew(pose: Pose, degrees: float) -> None:
    for name, side in SIDES:
        pose.bend(f"jaw.{name}", 0, -side * degrees)


def walker_clips(skeleton: Skeleton, gait: Gait, size: float) -> list[Clip]:
    """`idle`, `walk`, `talk` and `work`, for a body with a thorax, a head, jaws and an abdomen."""

    def idle(t: float) -> Pose:
        pose = Pose(skeleton, size * vec(0.03 * wave(t, 0.25), 0.03 * wave(2 * t), 0))
        glance = eased(t, (0.1, 0.18, 0.42, 0.52, 0.8, 0.9), (0, 16, 16, -14, -14, 0))
        pose.bend("head", 2 * wave(2 * t, 0.1), glance, glance / 3)
        pose.bend("abdomen", 2 * wave(2 * t, 0.2))
        feel(pose, 3 * t, 9)
        chew(pose, 4 + 4 * wave(2 * t))
        return step(pose)

    def walk(t: float) -> Pose:
        pose = Pose(skeleton, size * vec(0, 0.025 * wave(2 * t, 0.3) - 0.04, 0))
        pose.bend("thorax", 0, 2.5 * wave(t), 1.5 * wave(t, 0.25))
        pose.bend("head", 2 * wave(2 * t), -3 * wave(t))
        pose.bend("abdomen", 2 * wave(2 * t, 0.4), -3 * wave(t, 0.15))
        feel(pose, t, 8)
        return step(pose, gait, t)

    def talk(t: float) -> Pose:
        pose = Pose(skeleton, size * vec(0, -0.16 + 0.02 * wave(2 * t), 0))
        pose.bend("thorax", -5)
        pose.bend("head", -3 + 4 * wave(2 * t, 0.2), 0, 8 * wave(t))
        pose.bend("abdomen", 2 + 2 * wave(t))
        feel(pose, 2 * t, 15)
        chew(pose, 10 + 10 * wave(5 * t))
        return step(pose)

    def work(t: float) -> Pose:
        thrust = eased(t, (0, 0.4, 0.55, 0.7, 1), (0, -0.7, 1, 0.8, 0))
        pose = Pose(skeleton, size * vec(0, -0.2, -0.35 * thrust))
        pose.bend("thorax", -7 + 4 * thrust)
        pose.bend("head", -12 + 20 * thrust)
        feel(pose, 2 * t, 12)
        chew(pose, 12 - 12 * thrust)
        return step(pose)

    return [
        Clip("idle", 4, idle),
        Clip("walk", gait.seconds, walk),
        Clip("talk", 2, talk),
        Clip("work", 1.2, work),
    ]
