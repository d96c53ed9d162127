"""The wolf's skeleton and clips."""

from arrays import Floats, vec
from motion import Gait, eased, keyed, wave
from rig import SIDES, Bone, Clip, Pose, Skeleton, turn

SKELETON: Skeleton = {
    "hips": Bone(None, vec(0, 0.65, 0.32)),
    "spine": Bone("hips", vec(0, 0.66, 0.15)),
    "chest": Bone("spine", vec(0, 0.65, -0.1)),
    "neck": Bone("chest", vec(0, 0.7, -0.37)),
    "head": Bone("neck", vec(0, 0.82, -0.56)),
    "jaw": Bone("head", vec(0, 0.79, -0.66)),
    "tail": Bone("hips", vec(0, 0.67, 0.46)),
    "tail_tip": Bone("tail", vec(0, 0.57, 0.64)),
}
for _name, _side in SIDES:
    SKELETON |= {
        f"upper_arm.{_name}": Bone("chest", vec(_side * 0.095, 0.66, -0.31)),
        f"forearm.{_name}": Bone(f"upper_arm.{_name}", vec(_side * 0.095, 0.39, -0.24)),
        f"hand.{_name}": Bone(f"forearm.{_name}", vec(_side * 0.095, 0.12, -0.29)),
        f"thigh.{_name}": Bone("hips", vec(_side * 0.095, 0.64, 0.36)),
        f"shin.{_name}": Bone(f"thigh.{_name}", vec(_side * 0.095, 0.41, 0.29)),
        f"foot.{_name}": Bone(f"shin.{_name}", vec(_side * 0.095, 0.22, 0.43)),
    }

FORE, HIND = ("upper_arm", "forearm", "hand"), ("thigh", "shin", "foot")
WALK = Gait(speed=1.0, seconds=0.8, duty=0.6, ahead=0.24, lift=0.06)
RUN = Gait(speed=5, seconds=0.44, duty=0.24, ahead=0.27, lift=0.17, highest=0.5)


def plant(pose: Pose, bones: tuple[str, ...], name: str, offset: Floats, pitch: float = 0) -> None:
    """The paw rocks on its toes."""
    limb = [f"{bone}.{name}" for bone in bones]
    at = SKELETON[limb[2]].at
    toes = vec(0, -at[1], -0.075)
    pose.reach(limb, at + offset + toes - turn(pitch) @ toes, (1, 0, 0), 1 if bones == HIND else -1)
    pose.face(limb[2], turn(pitch))


def carriage(pose: Pose, neck: float, head: float, jaw: float, tail: float, wag: float) -> None:
    pose.bend("neck", neck)
    pose.face("head", turn(head))
    pose.bend("jaw", -jaw)
    pose.bend("tail", -tail, wag)
    pose.bend("tail_tip", -0.3 * tail, wag)


def idle(t: float) -> Pose:
    pose = Pose(SKELETON, vec(0, -0.008 + 0.004 * wave(3 * t), 0))
    carriage(pose, 0, 0, 4 + 3 * wave(6 * t), -8, 9 * wave(2 * t))
    look = eased(t, (0.05, 0.2, 0.4, 0.58, 0.8, 0.95), (0, 14, 14, -12, -12, 0))
    pose.bend("neck", wave(3 * t, 0.2), look)
    pose.bend("head", -4, look, 0.3 * look)
    for name, side in SIDES:
        plant(pose, FORE, name, vec(0, 0, side * 0.02))
        plant(pose, HIND, name, vec(0, 0, -side * 0.05))
    return pose


def walk(t: float) -> Pose:
    pose = Pose(SKELETON, vec(0, -0.04 - 0.008 * wave(2 * t, 0.1), 0))
    pose.bend("hips", 0, -3 * wave(t))
    pose.bend("spine", 0, 3 * wave(t))
    pose.bend("chest", wave(2 * t, 0.1), -3 * wave(t, 0.25))
    carriage(pose, -16 + 2 * wave(2 * t), -8, 3, 0, 8 * wave(t, 0.2))
    for name, side in SIDES:
        for bones, lag, curl in ((HIND, 0, -38), (FORE, 0.22, -72)):
            phase = (t - lag + (side + 1) / 4) % 1
            pitch = eased(phase, (0, 0.35, 0.6, 0.73, 1), (0, 0, -26, curl, 0))
            plant(pose, bones, name, WALK.foot(phase) - vec(0, 0, 0.04 * (bones == HIND)), pitch)
    return pose


def run(t: float) -> Pose:
    """A gallop: the back arches as the hind legs come under it, and stretches as they push off."""
    arch = wave(t, 0.9)
    pose = Pose(SKELETON, vec(0, -0.075 + 0.03 * wave(t, 0.6), -0.03 * arch))
    rock = 5 * wave(t, 0.22)
    pose.bend("hips", 13 * arch + rock)
    pose.bend("spine", -12 * arch)
    pose.bend("chest", -9 * arch)
    carriage(pose, -22 - rock + 6 * arch, -7, 13 + 5 * arch, 30 + 12 * wave(t, 0.75), 0)
    for name, side in SIDES:
        for bones, lag, curl in ((HIND, 0.04, -85), (FORE, 0.52, -105)):
            phase = (t - lag + side * 0.05) % 1
            pitch = eased(phase, (0, 0.08, 0.24, 0.45, 0.88, 1), (0, 0, -42, curl, 18, 0))
            plant(pose, bones, name, RUN.foot(phase) - vec(0, 0, 0.07 * (bones == HIND)), pitch)
    return pose


def bite(t: float) -> Pose:
    times = vec(0, 0.14, 0.24, 0.3, 0.4, 0.6) / 0.6
    shifts = [(0, -0.008, 0), (0, -0.1, 0.1), (0, -0.04, -0.13), (0, -0.06, -0.22), (0, -0.07, -0.14)]
    pose = Pose(SKELETON, keyed(t, times, [*shifts, shifts[0]]))
    pose.bend("hips", eased(t, times, (0, -4, 9, 8, 1, 0)))
    angles = [(0, -4, 4, -8), (-20, -4, 16, 14), (-18, 16, 48, 34), (-28, -8, 0, 38), (-24, -14, 0, 22)]
    neck, head, jaw, tail = keyed(t, times, [*angles, angles[0]])
    carriage(pose, neck, head, jaw, tail, 0)
    pose.face("head", turn(head, 0, eased(t, (0.5, 0.6, 0.72, 0.9), (0, 16, -12, 0))))
    lift, ahead = keyed(
        t, (0.23, 0.42, 0.52, 0.64, 0.82, 1), [(0, 0), (13, 22), (7, 32), (0, 28), (5, 12), (0, 0)]
    )
    for name, side in SIDES:
        plant(pose, FORE, name, vec(0, lift / 100, side * 0.02 - ahead / 100), -2 * lift)
        plant(pose, HIND, name, vec(0, 0, -side * 0.05), -ahead)
    return pose


CLIPS = (
    Clip("idle", 4, idle),
    Clip("walk", WALK.seconds, walk),
    Clip("run", RUN.seconds, run),
    Clip("bite", 0.6, bite),
)
