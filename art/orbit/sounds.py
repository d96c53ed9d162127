"""The game's sounds. Those with a tune are in D, like the music."""

import numpy as np

from arrays import Floats, Rng, floats
from hopper.chip import pulse, triangle
from hopper.sounds import arpeggio
from sound import clock, echoed, hiss, levelled, one_shot, struck, tone


def chip(rng: Rng) -> Floats:
    t = clock(0.18)
    crack = hiss(rng, t, 400, 3500) * (struck(t, 0.02) + 0.5 * struck(t, 0.03, 0.05))
    return one_shot(crack + triangle(90 + 160 * np.exp(-t / 0.02)) * struck(t, 0.04), 0.4)


def take(rng: Rng) -> Floats:
    return one_shot(arpeggio((81, 86), 0.04, 0.14), 0.25)


def build(rng: Rng) -> Floats:
    t = clock(0.35)
    clang = floats(sum(np.sin(2 * np.pi * f * t) for f in (523, 811, 1290))) * struck(t, 0.05, 0.06)
    thud = triangle(60 + 120 * np.exp(-t / 0.03)) * struck(t, 0.08)
    return one_shot(thud + 0.2 * clang + 0.4 * hiss(rng, t, 300, 2000) * struck(t, 0.02), 0.5)


def click(rng: Rng) -> Floats:
    t = clock(0.05)
    return one_shot(triangle(700 + 500 * np.exp(-t / 0.008)) * struck(t, 0.012), 0.25)


def refuse(rng: Rng) -> Floats:
    t = clock(0.22)
    return one_shot(pulse(np.where(t < 0.09, 165.0, 123.0)) * struck(t, 0.15), 0.25)


def door(rng: Rng) -> Floats:
    t = clock(0.35)
    return one_shot(
        hiss(rng, t, 900, 4000) * struck(t, 0.09, 0, 0.05) + tone(110 + 0 * t) * struck(t, 0.03, 0.2), 0.3
    )


def goal(rng: Rng) -> Floats:
    return one_shot(arpeggio((74, 78, 81, 86), 0.07, 0.45), 0.35)


def win(rng: Rng) -> Floats:
    notes = arpeggio((50, 57, 62, 66, 69, 74, 78, 81, 85, 86), 0.14, 1.4)
    return one_shot(echoed(rng, np.pad(notes, (0, 30_000)), 0.5, 0.6), 0.55)


def engine(rng: Rng) -> Floats:
    t = clock(1.5)
    return levelled(hiss(rng, t, 35, 220) + 0.3 * hiss(rng, t, 300, 1500), 0.6)


def hum(rng: Rng) -> Floats:
    t = clock(2)
    clatter = hiss(rng, t, 600, 2200) * np.exp(-(t % 0.25) / 0.025)
    return levelled(tone(73.5 + 0 * t, (1, 0.5, 0.2)) + 0.5 * clatter, 0.2)


ALL = chip, take, build, click, refuse, door, goal, win, engine, hum
