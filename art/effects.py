"""Sound effects. Their peaks are set so that they sit well together at the same volume."""

import numpy as np

from arrays import Floats, Rng, floats, smoothstep
from sound import RATE, band, clock, echoed, hertz, hiss, levelled, one_shot, struck, tone


def knock(t: Floats, high: float, low: float, decay: float, start: float = 0.0) -> Floats:
    """The overtones carry it on speakers too small for its pitch."""
    pitch = low + (high - low) * np.exp(-np.maximum(t - start, 0) / (0.5 * decay))
    return tone(pitch, (1, 0.35, 0.15)) * struck(t, decay, start)


def crackle(rng: Rng, t: Floats, density: Floats, low: float, high: float) -> Floats:
    """`density` is in snaps a second."""
    snaps = band((rng.random(len(t)) < density / RATE) * rng.normal(size=len(t)), low, high)
    return floats(snaps / np.abs(snaps).max())


def step(rng: Rng) -> Floats:
    t = clock(0.18)
    sole = struck(t, 0.022, 0, 0.005) + 0.6 * struck(t, 0.03, 0.045, 0.012)
    grit = 0.4 * hiss(rng, t, 250, 1500) + 0.5 * crackle(rng, t, 1500 * sole, 1200, 5000)
    return one_shot(0.6 * knock(t, 140, 75, 0.025) + grit * sole, 0.4)


def swing(rng: Rng) -> Floats:
    t = clock(0.3)
    bands = (
        (200, 500, 0.11, 0.06),
        (500, 1100, 0.14, 0.045),
        (1100, 2400, 0.16, 0.028),
        (250, 600, 0.19, 0.05),
    )
    air = sum(hiss(rng, t, low, high) * np.exp(-(((t - at) / width) ** 2)) for low, high, at, width in bands)
    return one_shot(floats(air), 0.55)


def hit(rng: Rng) -> Floats:
    t = clock(0.26)
    wood = sum(np.sin(2 * np.pi * f * t) * struck(t, 12 / f) for f in (410, 690, 1130))
    slap = hiss(rng, t, 500, 4000) * struck(t, 0.018)
    return one_shot(np.tanh(1.2 * knock(t, 230, 80, 0.055) + 0.35 * wood + slap), 0.8)


def bite(rng: Rng) -> Floats:
    """A snarl, and jaws that shut at 0.3 s as they do in the wolf's clip."""
    t = clock(0.48)
    throat = tone(85 + 160 * t + 16 * hiss(rng, t, 15, 80), 1 / np.arange(1, 25) ** 0.7)
    snarl = band(throat + hiss(rng, t, 400, 2500), 180, 1500) * (1 + 0.6 * np.sin(2 * np.pi * 31 * t))
    snap = hiss(rng, t, 1200, 6000) * (struck(t, 0.008, 0.3) + 0.6 * struck(t, 0.015, 0.318))
    swell = smoothstep(0, 0.12, t) * smoothstep(0.31, 0.25, t)
    return one_shot(0.28 * snarl * swell + 1.3 * snap + knock(t, 340, 130, 0.03, 0.3), 0.8)


def howl(rng: Rng) -> Floats:
    t = clock(2.6)
    pitch = 290 + 160 * smoothstep(0, 0.35, t) + 45 * smoothstep(0.4, 0.6, t) - 35 * smoothstep(0.7, 1.6, t)
    pitch -= 130 * smoothstep(1.55, 2.2, t)
    pitch *= 1 + 0.006 * np.sin(2 * np.pi * 5 * t) * t + 0.008 * hiss(rng, t, 3, 25)
    voice = tone(pitch, (1, 0.1)) + tone(pitch, (0, 0.3, 0.13, 0.04)) * np.exp(-(((t - 0.8) / 0.7) ** 2))
    swell = smoothstep(0, 0.3, t) * smoothstep(2.2, 1.4, t)
    return one_shot(echoed(rng, (voice + 0.03 * hiss(rng, t, 600, 2200)) * swell, 0.3, 0.4), 0.55)


def pickup(_: Rng) -> Floats:
    t = clock(0.45)
    notes = ((79, 0, 0.05), (86, 0.07, 0.1))
    chime = sum(tone(0 * t + hertz(n), (1, 0.22, 0.06)) * struck(t, decay, at) for n, at, decay in notes)
    return one_shot(floats(chime), 0.5)


def eat(rng: Rng) -> Floats:
    t = clock(0.7)
    munch = np.zeros_like(t)
    for at, level, high in ((0, 1, 6000), (0.25, 0.6, 3500), (0.48, 0.4, 2500)):
        crunch = crackle(rng, t, 2200 * struck(t, 0.06, at), 600, high) + 0.2 * hiss(rng, t, 400, high)
        munch += level * (crunch * struck(t, 0.055, at, 0.008) + 0.2 * knock(t, 200, 120, 0.03, at))
    return one_shot(np.tanh(3 * munch), 0.55)


def ignite(rng: Rng) -> Floats:
    t = clock(0.95)
    strike = 0.5 * hiss(rng, t, 2000, 7000) * struck(t, 0.025)
    roar = hiss(rng, t, 90, 520) * struck(t, 0.24, 0.03, 0.16) * 1.6
    rush = 0.5 * hiss(rng, t, 500, 2200) * struck(t, 0.14, 0.05, 0.14)
    return one_shot(strike + roar + rush + crackle(rng, t, 70 * struck(t, 0.6, 0.15), 1200, 6000), 0.65)


def splash(rng: Rng) -> Floats:
    t = clock(0.8)
    water = hiss(rng, t, 400, 3500) * struck(t, 0.07, 0, 0.01) + 0.6 * knock(t, 210, 95, 0.05)
    water += 0.4 * hiss(rng, t, 1500, 6500) * struck(t, 0.16, 0.06, 0.08)
    # A bubble's note rises as it nears the surface.
    for at in rng.uniform(0.03, 0.6, 30):
        pitch = rng.uniform(400, 1500) * (1 + 14 * np.clip(t - at, 0, 0.1))
        water += 0.4 * (0.7 - at) * tone(pitch) * struck(t, rng.uniform(0.01, 0.028), at)
    return one_shot(water, 0.65)


def dig(rng: Rng) -> Floats:
    t = clock(0.42)
    scrape = hiss(rng, t, 400, 2600) * struck(t, 0.05, 0, 0.012)
    falling = struck(t, 0.07, 0.16, 0.04)
    crumbs = crackle(rng, t, 900 * falling, 500, 3500) * falling
    return one_shot(knock(t, 150, 65, 0.04) + 0.5 * scrape + 0.7 * crumbs, 0.6)


def click(rng: Rng) -> Floats:
    t = clock(0.06)
    return one_shot(knock(t, 1150, 820, 0.008) + 0.4 * hiss(rng, t, 2000, 5000) * struck(t, 0.003), 0.35)


def thud(rng: Rng) -> Floats:
    t = clock(0.3)
    hollow = sum(np.sin(2 * np.pi * f * t) * struck(t, 7 / f) for f in (173, 262, 395))
    return one_shot(
        knock(t, 130, 62, 0.06) + 0.3 * hollow + 0.6 * hiss(rng, t, 150, 1200) * struck(t, 0.02), 0.8
    )


def pop(rng: Rng) -> Floats:
    t = clock(0.13)
    bubble = tone(280 + 720 * smoothstep(0, 0.05, t), (1, 0.15)) * struck(t, 0.024)
    return one_shot(bubble + 0.4 * hiss(rng, t, 800, 4000) * struck(t, 0.004), 0.65)


def engine(rng: Rng) -> Floats:
    """Every frequency is a whole number of hertz, so the second joins up with itself."""
    t = clock(1)
    firing = 2 * np.pi * 48 * t + 0.25 * hiss(rng, t, 3, 14)
    exhaust = sum(np.sin(k * firing + 0.09 * k * k) / k**0.85 for k in range(1, 22))
    rasp = hiss(rng, t, 300, 2200) * (0.5 + 0.5 * np.cos(firing)) ** 3
    lope = 1 + 0.25 * np.sin(firing / 2) + 0.15 * np.sin(firing / 4)
    return levelled(band(np.tanh(0.6 * (exhaust + 0.7 * rasp) * lope), 40, 1800), 0.5)


def jump(rng: Rng) -> Floats:
    t = clock(0.24)
    spring = tone(220 * 2 ** (1.4 * smoothstep(-0.04, 0.2, t)), (1, 0.25, 0.12)) * struck(t, 0.085, 0, 0.01)
    return one_shot(spring + 0.2 * hiss(rng, t, 400, 2000) * struck(t, 0.03), 0.45)


def zap(rng: Rng) -> Floats:
    t = clock(0.35)
    pitch = 180 + 2200 * np.exp(-t / 0.06)
    ray = (tone(pitch, (1, 0.4, 0.25)) + 0.6 * tone(1.02 * pitch)) * struck(t, 0.09)
    return one_shot(ray + 0.5 * hiss(rng, t, 2000, 7000) * struck(t, 0.02), 0.55)


def whistle(rng: Rng) -> Floats:
    """The trill is the pea going round."""
    t = clock(0.5)
    trill = np.sin(2 * np.pi * 34 * t)
    note = tone(2100 + 90 * trill, (1, 0.1)) * (1 + 0.4 * trill) + 0.15 * hiss(rng, t, 1500, 4000)
    return one_shot(note * smoothstep(0, 0.03, t) * smoothstep(0.5, 0.38, t), 0.35)
