"""The music and the air of the burrow. They are soft enough to be kept at half the usual rate."""

import wave
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from arrays import Floats, Rng, floats, smoothstep
from music import flute, harp
from sound import RATE, band, clock, echoed, hertz, hiss, levelled, struck, tone

# A bar: its chord as MIDI notes, bass first, and its tune as notes and their beats. 0 is a rest.
Bar = tuple[tuple[int, ...], tuple[tuple[int, float], ...]]

# A lullaby in E minor, which the dawn plays again in G major.
LULLABY: tuple[Bar, ...] = (
    ((40, 55, 59, 66), ((71, 1), (76, 1), (78, 1))),
    ((36, 55, 59, 64), ((79, 2), (76, 1))),
    ((43, 55, 59, 62), ((74, 1.5), (71, 0.5), (74, 1))),
    ((38, 54, 57, 64), ((69, 3),)),
    ((40, 55, 59, 66), ((71, 1), (76, 1), (78, 1))),
    ((36, 55, 60, 64), ((79, 1), (83, 1), (81, 1))),
    ((45, 55, 60, 64), ((79, 1.5), (78, 0.5), (76, 1))),
    ((47, 54, 59, 62), ((78, 3),)),
    ((36, 55, 59, 64), ((0, 2), (67, 1))),
    ((43, 54, 59, 62), ((66, 3),)),
    ((45, 52, 60, 64), ((0, 2), (64, 1))),
    ((47, 54, 57, 62), ((59, 3),)),
)
DAWN: tuple[Bar, ...] = (
    ((43, 55, 59, 62), ((74, 1), (79, 1), (81, 1))),
    ((40, 55, 59, 64), ((83, 2), (79, 1))),
    ((36, 55, 60, 64), ((76, 1.5), (74, 0.5), (76, 1))),
    ((38, 54, 57, 62), ((74, 3),)),
    ((47, 55, 59, 62), ((74, 1), (79, 1), (81, 1))),
    ((48, 55, 60, 64), ((83, 1), (86, 1), (84, 1))),
    ((38, 57, 60, 66), ((83, 1.5), (81, 0.5), (78, 1))),
    ((43, 55, 59, 62), ((79, 3),)),
)


def bell(note: float, decay: float = 0.9) -> Floats:
    t = clock(3)
    partials = ((1, 1), (2, 0.22), (4.02, 0.1))
    ring = sum(
        level * np.sin(2 * np.pi * k * hertz(note) * t) * struck(t, decay / k, 0, 0.004)
        for k, level in partials
    )
    return floats(ring) * smoothstep(3, 2, t)


def pad(note: int, seconds: float) -> Floats:
    t = clock(seconds * 1.6)
    voices = sum(tone(np.full_like(t, hertz(note + detune)), (1, 0.3, 0.1)) for detune in (-0.06, 0.06))
    return floats(voices * np.sin(np.pi * t / t[-1]) ** 2)


def lay(loop: Floats, at_s: float, sound: Floats) -> None:
    """What rings past the end is heard at the start."""
    loop[(round(at_s * RATE) + np.arange(len(sound))) % len(loop)] += sound


def played(rng: Rng, bars: Sequence[Bar], beat_s: float, strings: Sequence[int], breath: float) -> Floats:
    bar_s = 3 * beat_s
    loop = np.zeros_like(clock(len(bars) * bar_s))
    for bar, (chord, notes) in enumerate(bars):
        at_s = bar * bar_s
        for note in chord:
            lay(loop, at_s - 0.2 * bar_s, 0.055 * pad(note, bar_s))
        for i, string in enumerate(strings):
            lay(loop, at_s + bar_s * i / len(strings), rng.uniform(0.22, 0.3) * harp(chord[string]))
        for note, beats in notes:
            if note:
                lay(loop, at_s, 0.4 * bell(note))
                lay(loop, at_s, breath * flute(rng, note - 12, beats * beat_s))
            at_s += beats * beat_s
    return levelled(echoed(rng, loop, 0.8, 0.6), 0.6)


def lullaby(rng: Rng) -> Floats:
    return played(rng, LULLABY, 1.25, (0, 2, 3), 0)


def dawn(rng: Rng) -> Floats:
    return played(rng, DAWN, 0.75, (0, 1, 2, 3, 2, 1), 0.3)


def cave(rng: Rng) -> Floats:
    """A slow draught, and water that drips somewhere."""
    t = clock(14)
    swell = np.sin(2 * np.pi * t / 14)
    air = hiss(rng, t, 40, 130) * (0.3 + 0.1 * swell) + hiss(rng, t, 250, 520) * (0.05 - 0.035 * swell)
    drips, short = np.zeros_like(t), clock(0.2)
    for at_s in 0.7, 3.1, 3.6, 6.9, 9.4, 11.8:
        pitch = rng.uniform(600, 1200) * (1 + 5 * short)
        lay(drips, at_s, rng.uniform(0.3, 0.8) * tone(pitch) * struck(short, 0.025))
    return levelled(air + echoed(rng, drips, 0.5, 1.2), 0.5)


ALL = lullaby, dawn, cave


def write_soft_wav(path: Path, signal: Floats) -> None:
    with wave.open(str(path), "wb") as file:
        file.setnchannels(1)
        file.setsampwidth(2)
        file.setframerate(RATE // 2)
        file.writeframes(np.round(band(signal, 20, 3200)[::2] * 32767).astype("<i2").tobytes())
