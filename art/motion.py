"""The curves that clips are made of. Their time is the share of a clip, from 0 to 1."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from arrays import Floats, floats, vec


def wave(t: float, peak: float = 0.0) -> float:
    return float(np.cos(2 * np.pi * (t - peak)))


def hermite(u: float, start: Floats, leaving: Floats, end: Floats, arriving: Floats) -> Floats:
    ease = u * u * (3 - 2 * u)
    return start + (end - start) * ease + u * (1 - u) * ((1 - u) * leaving - u * arriving)


def keyed(t: float, times: ArrayLike, values: ArrayLike) -> Floats:
    """A smooth curve through numbers or rows. It rests at its ends and never overshoots a key."""
    at, rows = floats(times), floats(values).reshape(np.size(times), -1)
    slopes = np.diff(rows, axis=0) / np.diff(at)[:, None]
    product, tangents = slopes[:-1] * slopes[1:], np.zeros_like(rows)
    np.divide(2 * product, slopes[:-1] + slopes[1:], out=tangents[1:-1], where=product > 0)
    i = int(np.clip(np.searchsorted(at, t) - 1, 0, len(at) - 2))
    span = at[i + 1] - at[i]
    u = float(np.clip((t - at[i]) / span, 0, 1))
    return hermite(u, rows[i], tangents[i] * span, rows[i + 1], tangents[i + 1] * span)


def eased(t: float, times: ArrayLike, values: ArrayLike) -> float:
    return float(keyed(t, times, values)[0])


@dataclass
class Gait:
    speed: float
    seconds: float
    duty: float
    """The share of the cycle for which a foot is down."""
    ahead: float
    """How far in front of its place at rest a foot lands."""
    lift: float
    highest: float = 0.4
    """When in its swing a foot is highest."""

    def foot(self, phase: float) -> Floats:
        """The offset of a foot that lands at phase 0. While down it keeps pace with the ground."""
        phase %= 1
        stride = self.speed * self.seconds
        if phase < self.duty:
            return vec(0, 0, stride * phase - self.ahead)
        u = (phase - self.duty) / (1 - self.duty)
        # At a run, leaving at the ground's full speed would fling the foot out of the leg's reach.
        pace = vec(0, 0, min(stride * (1 - self.duty), 0.9))
        level = hermite(u, vec(0, 0, stride * self.duty - self.ahead), pace, vec(0, 0, -self.ahead), pace)
        return level + vec(0, self.lift * np.sin(np.pi * np.interp(u, (0, self.highest, 1), (0, 0.5, 1))), 0)
