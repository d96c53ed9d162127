"""The valley's tune: eight bars of a slow waltz in D, for harp and flute."""

import numpy as np

from arrays import Floats, Rng, floats, smoothstep
from sound import RATE, clock, echoed, hertz, hiss, levelled, struck, tone

BEAT_S = 2 / 3
# A bar's chord as MIDI notes, bass first.
CHORDS = (
    (50, 57, 62, 66),
    (49, 57, 61, 64),
    (47, 54, 62, 66),
    (43, 55, 59, 62),
    (42, 57, 62, 66),
    (43, 55, 62, 67),
    (40, 55, 59, 64),
    (45, 57, 61, 64),
)
# A bar's notes and their beats.
MELODY = (
    ((78, 2), (81, 1)),
    ((76, 2), (73, 1)),
    ((74, 1.5), (76, 0.5), (78, 1)),
    ((71, 2.5),),
    ((69, 1), (74, 1), (78, 1)),
    ((79, 1.5), (78, 0.5), (74, 1)),
    ((76, 2), (71, 1)),
    ((73, 1), (76, 1.5)),
)


def harp(note: int) -> Floats:
    t = clock(3)
    partials = (
        np.sin(2 * np.pi * k * hertz(note) * t) * struck(t, 0.9 / k, 0, 0.006) / k**1.7 for k in range(1, 8)
    )
    return floats(sum(partials)) * smoothstep(3, 2, t)


def flute(rng: Rng, note: int, seconds: float) -> Floats:
    t = clock(seconds + 0.12)
    pitch = hertz(note) * (1 + 0.004 * np.sin(2 * np.pi * 4.8 * t) * smoothstep(0.2, 0.7, t))
    breath = 0.025 * hiss(rng, t, hertz(note), 3 * hertz(note))
    swell = smoothstep(0, 0.09, t) * smoothstep(seconds + 0.12, seconds - 0.15, t) * np.exp(-0.3 * t)
    return floats((tone(pitch, (1, 0.16, 0.07)) + breath) * swell)


def music(rng: Rng) -> Floats:
    loop = np.zeros_like(clock(len(CHORDS) * 3 * BEAT_S))

    def play(beat: float, sound: Floats) -> None:
        """What rings past the end is heard at the start."""
        loop[(round(beat * BEAT_S * RATE) + np.arange(len(sound))) % len(loop)] += sound

    for bar, (chord, notes) in enumerate(zip(CHORDS, MELODY, strict=True)):
        for i, string in enumerate((0, 1, 2, 3, 2, 1)):
            level = rng.uniform(0.42, 0.55) if i else 0.8
            play(3 * bar + i / 2 + rng.uniform(0, 0.015), level * harp(chord[string]))
        beat = 3.0 * bar
        for note, beats in notes:
            play(beat, 0.42 * flute(rng, note, beats * BEAT_S))
            beat += beats
    return levelled(echoed(rng, loop, 0.4, 0.35), 0.5)
