"""Two loops over the same chords in D Lydian: one with a pulse for the ground, and a bare one for space."""

import numpy as np

from arrays import Floats, Rng, floats, smoothstep
from hopper.chip import note, play
from sound import clock, echoed, hertz, hiss, levelled, struck, tone

STEP_S = 0.375
# A bar's chord as MIDI notes, bass first.
CHORDS = (38, 62, 66, 69), (40, 64, 68, 71), (42, 61, 66, 69), (35, 62, 66, 71)
# A bar's eight steps; 0 is a rest.
MELODY = (
    (78, 0, 0, 81, 0, 0, 85, 0),
    (83, 0, 0, 80, 0, 0, 76, 0),
    (78, 0, 81, 0, 85, 0, 88, 0),
    (86, 0, 0, 0, 0, 0, 0, 0),
    (90, 0, 0, 88, 0, 0, 85, 0),
    (83, 0, 85, 0, 80, 0, 0, 0),
    (81, 0, 0, 78, 0, 0, 76, 0),
    (74, 0, 0, 0, 0, 0, 0, 0),
)


def bell(pitch: int) -> Floats:
    t = clock(1.8)
    return floats(tone(hertz(pitch) + 0 * t, (1, 0.2, 0, 0.08)) * struck(t, 0.45) * smoothstep(1.8, 1.4, t))


def pad(chord: tuple[int, ...]) -> Floats:
    t = clock(11 * STEP_S)
    voices = (tone(hertz(pitch) * detune + 0 * t, (1, 0.3)) for pitch in chord for detune in (0.998, 1.002))
    return floats(sum(voices) * np.sin(np.pi * t / t[-1]) ** 2)


def music(rng: Rng) -> Floats:
    loop, t = np.zeros_like(clock(len(MELODY) * 8 * STEP_S)), clock(0.1)
    for bar, tune in enumerate(MELODY):
        root, *chord = CHORDS[bar % 4]
        play(loop, bar * 8 * STEP_S, 0.035 * pad(tuple(chord)))
        for i, pitch in enumerate(tune):
            start = (bar * 8 + i) * STEP_S
            play(loop, start, 0.12 * note(chord[(0, 1, 2, 1)[i % 4]], 0.3, 0.14, 0.5))
            if i in (0, 3, 6):
                play(loop, start, 0.3 * note(root + 12 * (i == 6), 0.7, 0.5, None))
            if i % 2:
                play(loop, start, 0.04 * hiss(rng, t, 4000, 8000) * struck(t, 0.015))
            if pitch:
                play(loop, start, 0.22 * bell(pitch))
    return levelled(echoed(rng, loop, 0.5, 0.4), 0.45)


def drift(rng: Rng) -> Floats:
    loop = np.zeros_like(clock(len(CHORDS) * 8 * STEP_S))
    for bar, (root, *chord) in enumerate(CHORDS):
        play(loop, bar * 8 * STEP_S, 0.1 * pad((root + 12, *chord)))
        for i, pitch in zip((1, 4, 6), chord, strict=True):
            play(loop, (bar * 8 + i) * STEP_S, 0.13 * bell(pitch + 12))
    return levelled(echoed(rng, loop, 1.0, 0.8), 0.4)
