"""The game's sounds."""

import numpy as np

from arrays import Floats, Rng, floats, smoothstep
from effects import crackle, ignite, knock, pickup, splash, step
from sound import band, clock, echoed, hertz, hiss, levelled, one_shot, struck, tone


def clank(t: Floats, pitch: float, start: float) -> Floats:
    """An iron bar's overtones are not harmonic."""
    partials = (np.sin(2 * np.pi * pitch * k * t) * struck(t, 0.07 / k, start) for k in (1, 2.76, 5.4))
    return floats(sum(partials))


def latch(rng: Rng) -> Floats:
    t = clock(0.4)
    scrape = 0.4 * hiss(rng, t, 900, 4000) * struck(t, 0.04)
    return one_shot(
        scrape + 0.4 * clank(t, 520, 0) + clank(t, 380, 0.13) + knock(t, 190, 90, 0.04, 0.13), 0.6
    )


def creak(rng: Rng) -> Floats:
    t = clock(1.4)
    slips = tone(38 + 55 * smoothstep(0, 1.1, t) + 9 * hiss(rng, t, 3, 18), np.ones(40))
    wood = band(slips, 380, 620) + 0.5 * band(slips, 1100, 1400)
    return one_shot(echoed(rng, wood * smoothstep(0, 0.25, t) * smoothstep(1.15, 0.8, t), 0.15, 0.4), 0.5)


def chain(rng: Rng) -> Floats:
    """It stops with a thump at 2.5 s, as the portcullis does."""
    t = clock(3.1)
    links = sum(rng.uniform(0.2, 0.5) * clank(t, rng.uniform(560, 760), at) for at in np.arange(0, 2.5, 0.09))
    grind = 0.5 * hiss(rng, t, 60, 320) * smoothstep(0, 0.2, t) * smoothstep(2.55, 2.45, t)
    return one_shot(echoed(rng, links + grind + 2 * knock(t, 130, 55, 0.1, 2.5), 0.15, 0.4), 0.7)


def fire(rng: Rng) -> Floats:
    """A loop."""
    t = clock(3)
    roar = hiss(rng, t, 70, 420) * (1 + 0.5 * hiss(rng, t, 1, 6))
    return levelled(0.14 * roar + crackle(rng, t, 0 * t + 22, 900, 6000), 0.5)


def fanfare(rng: Rng) -> Floats:
    t = clock(3)
    horns = np.zeros_like(t)
    call = ((55, 0, 0.18), (60, 0.2, 0.18), (64, 0.4, 0.18), (67, 0.6, 0.34), (64, 1, 0.18))
    for note, at, length in (*call, *((note, 1.2, 1) for note in (48, 60, 64, 67, 72))):
        breath = smoothstep(at, at + 0.04, t) * smoothstep(at + length + 0.08, at + 0.7 * length, t)
        horns += breath * tone(hertz(note) * (1 + 0.003 * hiss(rng, t, 3, 9)), 1 / np.arange(1, 8) ** 1.2)
    return one_shot(echoed(rng, horns, 0.25, 0.45), 0.65)


ALL = (step, splash, pickup, ignite, latch, creak, chain, fire, fanfare)
