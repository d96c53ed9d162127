"""The voices of a sound chip. They are sums of sines, since true square waves alias at this rate."""

import numpy as np

from arrays import Floats, floats, smoothstep
from sound import RATE, clock, hertz


def pulse(pitch: Floats, duty: float = 0.5) -> Floats:
    """`pitch` is in hertz for each sample. The top is rolled off, to be kind to the ear."""
    phase = 2 * np.pi * np.cumsum(pitch) / RATE
    partials = (
        np.sin(np.pi * k * duty) / k * np.cos(k * phase) * smoothstep(9000, 2000, k * pitch)
        for k in range(1, 16)
    )
    return floats(sum(partials))


def triangle(pitch: Floats) -> Floats:
    phase = 2 * np.pi * np.cumsum(pitch) / RATE
    return floats(sum((-1) ** (k // 2) * np.sin(k * phase) / k**2 for k in (1, 3, 5, 7)))


def note(midi_note: int, seconds: float, decay: float, duty: float | None) -> Floats:
    """Without a `duty` it is a triangle wave."""
    t = clock(seconds)
    pitch = hertz(midi_note) * (1 + 0.006 * np.sin(2 * np.pi * 6 * t) * smoothstep(0.12, 0.3, t))
    wave = triangle(pitch) if duty is None else pulse(pitch, duty)
    return floats(
        wave * smoothstep(0, 0.004, t) * smoothstep(seconds, seconds - 0.03, t) * np.exp(-t / decay)
    )


def play(track: Floats, start: float, sound: Floats) -> None:
    """What rings past the end is heard at the start, so a loop has no seam."""
    track[(round(start * RATE) + np.arange(len(sound))) % len(track)] += sound
