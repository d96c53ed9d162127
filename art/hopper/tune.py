"""The music: eight bars in C with a swing, which take sixteen seconds."""

import numpy as np

from arrays import Floats, Rng
from hopper.chip import note, play, triangle
from sound import clock, hiss, levelled, one_shot, struck

BEAT_S = 0.5
SWING = 0.58
# A bar's chord as MIDI notes, bass first.
CHORDS = (
    (48, 60, 64, 67),
    (45, 60, 64, 69),
    (41, 60, 65, 69),
    (43, 59, 62, 67),
    (48, 60, 64, 67),
    (45, 60, 64, 69),
    (41, 60, 65, 69),
    (43, 59, 62, 65),
)
# A bar's notes and their lengths in half beats; 0 is a rest.
MELODY = (
    ((76, 1), (79, 1), (0, 1), (76, 1), (84, 2), (79, 2)),
    ((81, 1), (79, 1), (76, 1), (72, 1), (76, 3), (0, 1)),
    ((77, 1), (81, 1), (0, 1), (77, 1), (72, 2), (74, 1), (76, 1)),
    ((74, 2), (71, 1), (74, 1), (79, 3), (0, 1)),
    ((76, 1), (79, 1), (0, 1), (76, 1), (84, 2), (86, 1), (88, 1)),
    ((84, 2), (81, 1), (79, 1), (81, 3), (0, 1)),
    ((81, 1), (84, 1), (81, 1), (79, 1), (77, 2), (76, 1), (77, 1)),
    ((79, 2), (74, 2), (71, 1), (72, 1), (74, 2)),
)


def when(half_beat: int) -> float:
    return (half_beat // 2 + half_beat % 2 * SWING) * BEAT_S


def music(rng: Rng) -> Floats:
    loop = np.zeros_like(clock(len(CHORDS) * 4 * BEAT_S))
    t = clock(0.14)
    kick = one_shot(triangle(55 + 110 * np.exp(-t / 0.02)) * struck(t, 0.05), 0.55)
    snare = one_shot(hiss(rng, t, 900, 4500) * struck(t, 0.035), 0.3)
    hat = one_shot(hiss(rng, t, 5000, 9000) * struck(t, 0.012), 0.12)
    for bar, ((root, *chord), notes) in enumerate(zip(CHORDS, MELODY, strict=True)):
        for i in range(8):
            start = when(8 * bar + i)
            play(loop, start, (kick, hat, snare, hat)[i % 4])
            play(loop, start, 0.16 * note(chord[(0, 2, 1, 2)[i % 4]], 0.2, 0.12, 0.5))
        for i, interval, seconds in (0, 0, 0.45), (3, 0, 0.18), (4, 7, 0.4), (6, 12, 0.25):
            play(loop, when(8 * bar + i), 0.45 * note(root + interval, seconds, 0.6, None))
        at = 8 * bar
        for pitch, length in notes:
            if pitch:
                sound = note(pitch, 0.92 * (when(at + length) - when(at)), 0.5, 0.25)
                play(loop, when(at), 0.42 * sound)
                play(loop, when(at + 2), 0.08 * sound)
            at += length
    return levelled(loop, 0.5)
