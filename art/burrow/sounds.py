"""Sound effects. The game gives each insect its voice by the pitch of `chirp`."""

import numpy as np

from arrays import Floats, Rng, smoothstep
from burrow.tunes import bell, lay
from effects import click, crackle, knock, splash
from sound import clock, echoed, hiss, levelled, one_shot, struck, tone


def step(rng: Rng) -> Floats:
    t = clock(0.14)
    return one_shot(
        0.5 * knock(t, 190, 110, 0.02) + hiss(rng, t, 400, 2200) * struck(t, 0.025, 0, 0.008), 0.22
    )


def lift(rng: Rng) -> Floats:
    t = clock(0.22)
    return one_shot(
        tone(260 + 1500 * t, (1, 0.2)) * struck(t, 0.05) + 0.3 * hiss(rng, t, 900, 3000) * struck(t, 0.03),
        0.4,
    )


def put(rng: Rng) -> Floats:
    t = clock(0.45)
    return one_shot(
        echoed(rng, knock(t, 220, 90, 0.05) + 0.4 * hiss(rng, t, 300, 1800) * struck(t, 0.025), 0.08, 0.4),
        0.55,
    )


def chirp(rng: Rng) -> Floats:
    """A few syllables of nonsense."""
    t = clock(0.55)
    voice = np.zeros_like(t)
    for i, pitch in enumerate((520, 660, 580, 740)):
        start = 0.1 * i
        glide = pitch * (1 + 1.5 * np.clip(t - start, 0, 0.1))
        voice += tone(glide, (1, 0.4, 0.25)) * struck(t, 0.028, start, 0.012) * (1 + 0.4 * np.sin(440 * t))
    return one_shot(echoed(rng, voice, 0.04, 0.3), 0.3)


def chime(_: Rng) -> Floats:
    return one_shot(bell(79, 0.3)[: len(clock(1))], 0.35)


def solved(rng: Rng) -> Floats:
    notes = np.zeros_like(clock(3))
    for i, note in enumerate((67, 71, 74, 78, 83)):
        lay(notes, 0.11 * i, bell(note, 0.4))
    return one_shot(echoed(rng, notes, 0.25, 0.5)[: len(clock(2))], 0.5)


def rumble(rng: Rng) -> Floats:
    t = clock(1.8)
    stones = crackle(rng, t, 90 * np.exp(-2 * t), 200, 1800)
    return one_shot(knock(t, 110, 40, 0.25) + hiss(rng, t, 35, 180) * struck(t, 0.5, 0, 0.03) + stones, 0.75)


def patter(rng: Rng) -> Floats:
    """A loop of six hard feet."""
    t = clock(1.4)
    feet = sum(
        knock(t, rng.uniform(500, 900), 300, 0.008, i * 0.35 + j * 0.045 + 0.02)
        for i in range(4)
        for j in range(3)
    )
    return levelled(echoed(rng, feet + np.zeros_like(t), 0.12, 0.5), 0.3)


def snore(rng: Rng) -> Floats:
    t = clock(3)
    inward = smoothstep(0, 0.8, t) * smoothstep(1.4, 1.1, t)
    outward = smoothstep(1.5, 1.7, t) * smoothstep(2.8, 1.8, t)
    rattle = hiss(rng, t, 70, 380) * (1 + np.sin(2 * np.pi * 24 * t)) ** 2
    return levelled(rattle * inward + 0.35 * tone(760 - 130 * t) * outward, 0.45)


ALL = step, lift, put, chirp, chime, solved, rumble, patter, snore, splash, click
