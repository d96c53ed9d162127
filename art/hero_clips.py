"""The hiker's skeleton and clips."""

from arrays import Floats, vec
from motion import Gait, eased, keyed, wave
from rig import SIDES, Bone, Clip, Pose, Skeleton, turn

SKELETON: Skeleton = {
    "hips": Bone(None, vec(0, 0.94, 0)),
    "spine": Bone("hips", vec(0, 1.06, 0)),
    "chest": Bone("spine", vec(0, 1.25, 0)),
    "head": Bone("chest", vec(0, 1.53, 0)),
}
for _name, _side in SIDES:
    SKELETON |= {
        f"upper_arm.{_name}": Bone("chest", vec(_side * 0.235, 1.41, 0)),
        f"forearm.{_name}": Bone(f"upper_arm.{_name}", vec(_side * 0.235, 1.15, 0)),
        f"hand.{_name}": Bone(f"forearm.{_name}", vec(_side * 0.235, 0.92, 0)),
        f"thigh.{_name}": Bone("hips", vec(_side * 0.1, 0.89, 0)),
        f"shin.{_name}": Bone(f"thigh.{_name}", vec(_side * 0.1, 0.49, 0)),
        f"foot.{_name}": Bone(f"shin.{_name}", vec(_side * 0.1, 0.1, 0)),
    }

HEEL, TOE = vec(0, -0.1, 0.08), vec(0, -0.1, -0.175)
WALK = Gait(speed=1.6, seconds=0.8, duty=0.56, ahead=0.31, lift=0.04)
RUN = Gait(speed=5.5, seconds=0.6, duty=0.24, ahead=0.27, lift=0.3, highest=0.3)
# The pitch, yaw and spread of an upper arm, then the bend of its elbow and wrist.
RELAXED = (-2, 0, 9, 22, 0)


def trunk(shift: Floats, lean: float, twist: float = 0, hips: float = 0, nod: float = 0) -> Pose:
    """`twist` and `hips` are the yaws of the shoulders and the pelvis. The head keeps looking ahead."""
    pose = Pose(SKELETON, shift)
    pose.bend("hips", -0.45 * lean, hips)
    pose.bend("spine", -0.3 * lean, (twist - hips) / 2)
    pose.bend("chest", -0.25 * lean, (twist - hips) / 2)
    pose.bend("head", 0.7 * lean - nod, -0.75 * twist)
    return pose


def arm(pose: Pose, name: str, *angles: float) -> None:
    pitch, yaw, spread, elbow, wrist = angles
    side = dict(SIDES)[name]
    pose.bend(f"upper_arm.{name}", pitch, side * yaw, side * spread)
    pose.bend(f"forearm.{name}", elbow)
    pose.bend(f"hand.{name}", wrist)


def leg(pose: Pose, name: str, hip: float, knee: float, ankle: float, spread: float = 3) -> None:
    pose.bend(f"thigh.{name}", hip, 0, dict(SIDES)[name] * spread)
    pose.bend(f"shin.{name}", -knee)
    pose.bend(f"foot.{name}", ankle)


def plant(pose: Pose, name: str, offset: Floats, pitch: float = 0, splay: float = 4) -> None:
    """A foot rocks on its heel or its toe, so that neither sinks into the ground."""
    foot, yaw = f"foot.{name}", -dict(SIDES)[name] * splay
    pivot = HEEL if pitch > 0 else TOE
    ankle = SKELETON[foot].at + offset + pivot - turn(pitch) @ pivot
    pose.reach((f"thigh.{name}", f"shin.{name}", foot), ankle, turn(0, yaw)[:, 0], 1)
    pose.face(foot, turn(pitch, yaw))


def stand(pose: Pose) -> Pose:
    for name, side in SIDES:
        plant(pose, name, vec(side * 0.03, 0, side * 0.04), splay=10)
    return pose


def idle(t: float) -> Pose:
    breath = wave(2 * t)
    pose = trunk(vec(0.012 * wave(t, 0.25), -0.006 + 0.002 * breath, 0), 2 - 1.2 * breath, 2 * wave(t, 0.3))
    pose.bend("head", 1 - breath, eased(t, (0.1, 0.22, 0.42, 0.58, 0.78, 0.92), (0, 16, 16, -13, -13, 0)))
    for name, _ in SIDES:
        arm(pose, name, -2 + wave(2 * t, 0.15), 0, 9 + breath, 22 + 2 * wave(2 * t, 0.2), 0)
    return stand(pose)


def walk(t: float) -> Pose:
    shift = vec(-0.014 * wave(t, 0.28), -0.017 - 0.016 * wave(2 * t, 0.04), 0)
    pose = trunk(shift, 5 + wave(2 * t, 0.2), 7 * wave(t), -7 * wave(t))
    for name, side in SIDES:
        phase = (t + (side + 1) / 4) % 1
        pitch = eased(phase, (0, 0.12, 0.33, 0.56, 0.64, 0.88, 1), (20, 0, 0, -32, -42, 4, 20))
        plant(pose, name, WALK.foot(phase), pitch)
        arm(pose, name, 1 - 25 * wave(phase, 0.02), 0, 9, 28 - 14 * wave(phase, 0.08), 0)
    return pose


def run(t: float) -> Pose:
    shift = vec(-0.01 * wave(t, 0.12), -0.035 - 0.04 * wave(2 * t, 0.22), -0.03)
    pose = trunk(shift, 17 + 2 * wave(2 * t, 0.3), 14 * wave(t, -0.1), -9 * wave(t, -0.1))
    for name, side in SIDES:
        phase = (t + (side + 1) / 4) % 1
        pitch = eased(phase, (0, 0.05, 0.11, 0.24, 0.44, 0.7, 0.9, 1), (8, 0, 0, -50, -105, -45, 6, 8))
        plant(pose, name, RUN.foot(phase) - vec(side * 0.02, 0, 0), pitch, 2)
        arm(pose, name, -48 * wave(phase, -0.1), 8, 14, 84 - 14 * wave(phase, -0.06), -10)
    return pose


def jump(t: float) -> Pose:
    """Starts as the feet push off, because a game leaves the ground at once."""
    times = (0, 0.3, 1)
    pose = trunk(vec(0, eased(t, times, (-0.06, 0.03, 0.02)), 0), eased(t, times, (16, 0, 7)), 10 * t)
    leg(pose, "L", *keyed(t, times, [(30, 45, 15), (38, 52, -25), (68, 92, -12)]))
    leg(pose, "R", *keyed(t, times, [(28, 45, 15), (-10, 10, -40), (-8, 56, -35)]))
    arm(pose, "L", *keyed(t, times, [(-30, 0, 12, 30, 0), (-25, 0, 24, 40, 0), (-38, 0, 32, 50, 0)]))
    arm(pose, "R", *keyed(t, times, [(-25, 0, 12, 30, 0), (45, 0, 16, 60, 0), (66, 0, 22, 62, -15)]))
    return pose


def fall(t: float) -> Pose:
    pose = trunk(vec(0, 0.01, 0), 6 + 2 * wave(t), 4 * wave(t, 0.2), nod=12)
    for name, side in SIDES:
        flail, late = side * wave(t), side * wave(t, 0.25)
        leg(pose, name, 22 + 16 * flail, 44 - 16 * late, -20, 8)
        arm(pose, name, 12 - 16 * flail, 0, 98 + 14 * late, 44 + 10 * flail, 0)
    return pose


def swim(t: float) -> Pose:
    """A breaststroke with the head held up, for water whose surface is 1.25 m above the origin."""
    surge = wave(t, 0.45)
    pose = Pose(SKELETON, vec(0, 0.14 + 0.02 * surge, 0.2))
    pose.bend("hips", -66 + 3 * surge)
    pose.bend("spine", 6)
    pose.bend("chest", 6 + 2 * surge)
    pose.bend("head", 40 - 5 * surge)
    stroke = [
        (0.1, 1.27, -0.66),
        (0.47, 1.25, -0.52),
        (0.42, 1.14, -0.3),
        (0.11, 1.16, -0.38),
        (0.1, 1.27, -0.66),
    ]
    for name, side in SIDES:
        hand = keyed(t, (0, 0.28, 0.48, 0.68, 1), stroke) * vec(side, 1, 1)
        limb = (f"upper_arm.{name}", f"forearm.{name}", f"hand.{name}")
        pose.reach(limb, hand, (0.5, side, side * 0.4), -1)
        kick = [(0, 8, -50, 3), (2, 14, -45, 4), (48, 105, 10, 22), (14, 32, -10, 24), (0, 8, -50, 3)]
        leg(pose, name, *keyed(t, (0, 0.3, 0.64, 0.82, 1), kick))
    return pose


def crouch(t: float) -> Pose:
    pose = trunk(vec(0, -0.4 + 0.006 * wave(t), 0.14), 42 - 1.5 * wave(t), 4)
    plant(pose, "L", vec(-0.05, 0, -0.12), splay=14)
    plant(pose, "R", vec(0.05, 0, 0.16), -24, 14)
    for name, side in SIDES:
        arm(pose, name, 36 - 8 * side, 8, 16, 62 + 2 * wave(t, 0.1), 0)
    return pose


def swing(t: float) -> Pose:
    times = vec(0, 0.12, 0.22, 0.3, 0.5) / 0.5
    lean, twist, drop = keyed(t, times, [(2, 0, 1), (-7, -34, 2), (16, 24, 7), (21, 36, 8), (2, 0, 1)])
    pose = trunk(vec(0, -drop / 100, -lean * 0.004), lean, twist, 0.35 * twist)
    blow = [RELAXED, (135, -16, 22, 72, 0), (88, -4, 4, 12, -72), (46, 14, 2, 12, -66), RELAXED]
    arm(pose, "R", *keyed(t, times, blow))
    balance = [RELAXED, (42, 0, 20, 50, 0), (-18, 0, 22, 62, 0), (-28, 0, 24, 58, 0), RELAXED]
    arm(pose, "L", *keyed(t, times, balance))
    return stand(pose)


def eat(t: float) -> Pose:
    raised = eased(t, (0, 0.27, 0.76, 1), (0, 1, 1, 0))
    chew = raised * wave(4 * t, 0.4)
    pose = trunk(vec(0, -0.006, 0), 2 + 3 * raised, 5 * raised, nod=6 * raised + 3 * chew)
    arm(pose, "L", *RELAXED)
    arm(pose, "R", *keyed(raised, (0, 1), [RELAXED, (54 + 2 * chew, 44, 16, 112, 4)]))
    return stand(pose)


def hold(t: float) -> Pose:
    """Carries a torch or a staff upright; it is meant for a mask on `upper_arm.R`."""
    pose = trunk(vec(0, -0.006, 0), 2)
    arm(pose, "L", *RELAXED)
    arm(pose, "R", 14 + wave(t), -12, 8, 74, -4)
    return stand(pose)


CLIPS = (
    Clip("idle", 4, idle),
    Clip("walk", WALK.seconds, walk),
    Clip("run", RUN.seconds, run),
    Clip("jump", 0.4, jump),
    Clip("fall", 0.8, fall),
    Clip("swim", 1.2, swim),
    Clip("crouch", 2, crouch),
    Clip("swing", 0.5, swing),
    Clip("eat", 1, eat),
    Clip("hold", 2, hold),
)
