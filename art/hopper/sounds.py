"""The game's sounds. Those with a tune are in C, like the music."""

from collections.abc import Sequence

import numpy as np

from arrays import Floats, Rng, floats, smoothstep
from hopper.chip import note, play, pulse, triangle
from sound import clock, hiss, one_shot, struck


def arpeggio(notes: Sequence[int], gap: float, ring: float) -> Floats:
    track = np.zeros_like(clock(len(notes) * gap + ring))
    for i, pitch in enumerate(notes):
        seconds = ring if i == len(notes) - 1 else gap + 0.03
        play(track, i * gap, note(pitch, seconds, ring / 2.5, 0.25))
    return track


def jump(rng: Rng) -> Floats:
    t = clock(0.16)
    return one_shot(pulse(260 * 2 ** (t * 9)) * struck(t, 0.09), 0.4)


def flip(rng: Rng) -> Floats:
    t = clock(0.24)
    twirl = pulse(420 * 2 ** (t * 6 + 0.2 * np.sin(2 * np.pi * 24 * t)), 0.25)
    return one_shot((twirl + 0.25 * hiss(rng, t, 1500, 4000)) * struck(t, 0.12), 0.4)


def land(rng: Rng) -> Floats:
    t = clock(0.12)
    thump = triangle(70 + 130 * np.exp(-t / 0.025)) * struck(t, 0.04)
    return one_shot(thump + 0.5 * hiss(rng, t, 200, 1400) * struck(t, 0.02), 0.45)


def step(rng: Rng) -> Floats:
    t = clock(0.06)
    pat = triangle(190 + 200 * np.exp(-t / 0.01)) + 0.7 * hiss(rng, t, 700, 2600)
    return one_shot(pat * struck(t, 0.013), 0.22)


def collect(rng: Rng) -> Floats:
    return one_shot(arpeggio((84, 88, 91), 0.045, 0.24), 0.4)


def spring(rng: Rng) -> Floats:
    t = clock(0.42)
    pitch = 150 * 2 ** (2 * smoothstep(-0.1, 0.35, t) + 0.35 * np.sin(2 * np.pi * 19 * t) * np.exp(-t / 0.25))
    return one_shot((triangle(pitch) + 0.3 * pulse(pitch, 0.25)) * struck(t, 0.2), 0.55)


def crumble(rng: Rng) -> Floats:
    t = clock(0.5)
    chips = (
        hiss(rng, t, 300, 3200 - 350 * i) * struck(t, 0.025, 0.055 * i + rng.uniform(0, 0.02)) * 0.85**i
        for i in range(7)
    )
    return one_shot(floats(sum(chips)) + 0.6 * hiss(rng, t, 60, 240) * struck(t, 0.18), 0.5)


def stomp(rng: Rng) -> Floats:
    t = clock(0.2)
    squash = pulse(110 + 480 * np.exp(-t / 0.025)) * struck(t, 0.045)
    pop = triangle(300 * 2 ** (t * 8)) * struck(t, 0.05, 0.07)
    return one_shot(squash + pop + 0.5 * hiss(rng, t, 400, 2500) * struck(t, 0.015), 0.55)


def hurt(rng: Rng) -> Floats:
    t = clock(0.42)
    cry = pulse(620 * 2 ** (-np.floor(t * 22) / 4.5), 0.25) * struck(t, 0.22)
    return one_shot(cry + 0.6 * hiss(rng, t, 500, 3000) * struck(t, 0.035), 0.5)


def checkpoint(rng: Rng) -> Floats:
    return one_shot(arpeggio((67, 72, 76, 79, 84), 0.07, 0.42), 0.45)


def win(rng: Rng) -> Floats:
    track = np.zeros_like(clock(1.9))
    # Each chord's length in tenths of a second, then its tune, harmony and bass.
    chords = (
        (1, 72, 67, 48),
        (1, 76, 72, 48),
        (2, 79, 76, 52),
        (2, 81, 77, 53),
        (2, 83, 79, 55),
        (10, 84, 76, 48),
    )
    start = 0.0
    for tenths, tune, harmony, bass in chords:
        seconds = tenths / 10
        voices = note(tune, seconds, 0.5, 0.25) + 0.4 * note(harmony, seconds, 0.5, 0.5)
        play(track, start, voices + 0.7 * note(bass, seconds, 0.6, None))
        start += seconds
    return one_shot(track, 0.55)


ALL = jump, flip, land, step, collect, spring, crumble, stomp, hurt, checkpoint, win
