"""Skeletons, skin weights and poses. At rest, every bone has the axes of the model."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from arrays import Floats, floats, smoothstep, unit, vec
from mesh import Mesh, merge

SIDES = (("L", -1), ("R", 1))


@dataclass
class Bone:
    parent: str | None
    at: Floats


Skeleton = dict[str, Bone]
Weights = dict[str, Floats]
Part = tuple[Mesh, Weights]


def turn(pitch: float = 0, yaw: float = 0, roll: float = 0) -> Floats:
    """In degrees, as the engine's `rotation`. Pitch swings a hanging limb forward, and roll toward +X."""
    angles = np.radians([pitch, yaw, roll])
    (cp, cy, cr), (sp, sy, sr) = np.cos(angles), np.sin(angles)
    about_x = floats([(1, 0, 0), (0, cp, -sp), (0, sp, cp)])
    about_y = floats([(cy, 0, sy), (0, 1, 0), (-sy, 0, cy)])
    return floats(about_y @ about_x @ floats([(cr, -sr, 0), (sr, cr, 0), (0, 0, 1)]))


def quaternions(turns: Floats) -> Floats:
    """For a run of matrices; neighbours share a sign, so that they blend the short way."""
    keys = [vec(0, 0, 0, 1)]
    for m in turns:
        table = np.empty((4, 4))
        table[:3, :3] = m + m.T + (1 - np.trace(m)) * np.eye(3)
        table[3] = table[:, 3] = m[2, 1] - m[1, 2], m[0, 2] - m[2, 0], m[1, 0] - m[0, 1], 1 + np.trace(m)
        key = unit(table[table.diagonal().argmax()])
        keys.append(key if key @ keys[-1] >= 0 else -key)
    return floats(keys[1:])


def frame(along: Floats, hinge: Floats) -> Floats:
    along = unit(along)
    hinge = unit(hinge - along * (hinge @ along))
    return np.stack([hinge, along, np.cross(hinge, along)], axis=1)


@dataclass
class Pose:
    skeleton: Skeleton
    shift: Floats
    """Of the root, from its place at rest."""
    turns: dict[str, Floats] = field(default_factory=dict)

    def bend(self, bone: str, pitch: float = 0, yaw: float = 0, roll: float = 0) -> None:
        self.turns[bone] = turn(pitch, yaw, roll)

    def local(self, bone: str) -> Floats:
        return self.turns.get(bone, np.eye(3))

    def facing(self, bone: str | None) -> Floats:
        return self.facing(self.skeleton[bone].parent) @ self.local(bone) if bone else np.eye(3)

    def place(self, bone: str) -> Floats:
        at, parent = self.skeleton[bone].at, self.skeleton[bone].parent
        if parent is None:
            return at + self.shift
        return self.place(parent) + self.facing(parent) @ (at - self.skeleton[parent].at)

    def face(self, bone: str, facing: Floats) -> None:
        """Turns a bone in the model's space, whatever its parents do."""
        self.turns[bone] = self.facing(self.skeleton[bone].parent).T @ facing

    def reach(self, limb: Sequence[str], target: Floats, hinge: ArrayLike, knee: int) -> None:
        """Brings the last of three bones to `target`. The joint points forward if `knee` is 1, back if -1."""
        rest = np.diff([self.skeleton[bone].at for bone in limb], axis=0)
        upper, lower = np.linalg.norm(rest, axis=1)
        span = target - self.place(limb[0])
        length = min(float(np.linalg.norm(span)), 0.999 * (upper + lower))
        axis, along, out = frame(span, floats(hinge)).T
        down = (upper**2 - lower**2 + length**2) / (2 * length)
        joint = along * down + out * knee * np.sqrt(max(upper**2 - down**2, 0))
        for bone, was, now in zip(limb, rest, (joint, along * length - joint), strict=False):
            self.face(bone, frame(now, axis) @ frame(was, vec(1, 0, 0)).T)


@dataclass
class Clip:
    name: str
    seconds: float
    pose: Callable[[float], Pose]
    """Takes the share of the clip that has played."""


@dataclass
class Figure:
    mesh: Mesh
    weights: Floats
    """A row for each vertex and a column for each bone."""
    skeleton: Skeleton
    clips: Sequence[Clip]


def rigid(mesh: Mesh, bone: str) -> Part:
    return mesh, {bone: np.ones(len(mesh.positions))}


def chain(along: Floats, first: str, *joints: tuple[str, float, float]) -> Weights:
    """Each joint is a bone, and the stretch of `along` over which it takes over from those before."""
    weights = {first: np.ones(len(along))}
    for bone, start, end in joints:
        share = smoothstep(start, end, along)
        weights = {name: weight * (1 - share) for name, weight in weights.items()} | {bone: share}
    return weights


def figure(parts: Sequence[Part], skeleton: Skeleton, clips: Sequence[Clip]) -> Figure:
    tables = [
        np.column_stack([weights.get(bone, np.zeros(len(mesh.positions))) for bone in skeleton])
        for mesh, weights in parts
    ]
    return Figure(merge([mesh for mesh, _ in parts]), np.concatenate(tables), skeleton, clips)
