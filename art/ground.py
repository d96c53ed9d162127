"""The ground textures that tile every four metres: grass, sand and snow."""

import numpy as np

from arrays import Floats, Rng, floats, mix, smoothstep, vec
from texture import COLUMNS, ROWS, SIZE, Ground, blur, cavity, noise, warp, window


def stamp(ground: Ground, at: Floats, size: Floats, angle: float, base: float, color: Floats) -> None:
    """Lays a dome of `size` (half length, half width, height) wherever it tops what is there."""
    where, u, v = window(at, size[0], angle)
    inside = 1 - (u / size[0]) ** 2 - (v / size[1]) ** 2
    top = base + size[2] * np.sqrt(np.maximum(inside, 0))
    shows = (inside > 0) & (top > ground.height[where])
    ground.height[where] = np.where(shows, top, ground.height[where])
    ground.color[where] = np.where(shows[..., None], color, ground.color[where])


def grass(rng: Rng) -> Ground:
    lush, dry, lean = noise(rng, 7, 30), noise(rng, 5, 24), noise(rng, 5, 14)
    under = mix((0.1, 0.105, 0.038), (0.075, 0.125, 0.028), smoothstep(-1.9, -0.6, lush))
    grain = noise(rng, 90, 400)
    ground = Ground(under * np.exp(0.15 * grain)[..., None], 0.2 * grain, vec(0.11, 0.17, 0.04))
    for _ in range(5200):
        root = rng.uniform(0, SIZE, 2)
        cell = int(root[0]), int(root[1])
        if lush[cell] < rng.uniform(-3.6, -0.7):
            continue
        tint = mix((0.085, 0.165, 0.04), (0.165, 0.215, 0.048), rng.normal(0.45 + 0.14 * dry[cell], 0.16))
        for _ in range(12):
            angle, length = rng.normal(1.6 * lean[cell], 0.9), rng.uniform(6, 17)
            at = root + vec(np.sin(angle), np.cos(angle)) * length + rng.normal(0, 3, 2)
            rise = rng.random()
            color = vec(0.26, 0.25, 0.09) if rng.random() < 0.025 else tint * (0.65 + 0.65 * rise)
            stamp(ground, at, vec(length, rng.uniform(0.9, 1.6), 1), angle, 3 * rise, color)
    for _ in range(110):
        patch = rng.uniform(0, SIZE, 2)
        for _ in range(rng.integers(4, 16)):
            at, turn = patch + rng.normal(0, 15, 2), rng.uniform(0, 7)
            color = vec(0.095, 0.185, 0.048) * rng.uniform(0.85, 1.3)
            for angle in (turn, turn + 2.1, turn + 4.2):
                leaf = at + 3.2 * vec(np.sin(angle), np.cos(angle))
                stamp(ground, leaf, vec(3, 2.5, 1), angle, rng.uniform(2.6, 3.4), color)
    ground.color *= 1 + 0.2 * cavity(ground.height, 6)[..., None]
    ground.height = 0.8 * ground.height + 3 * blur(ground.height, 5) + 0.6 * lush
    return ground


def sand(rng: Rng) -> Ground:
    gravel, grain = noise(rng, 5, 22), noise(rng, 170, 600)
    phase = 2 * np.pi * (23 * ROWS + 7 * COLUMNS) / SIZE + 1.7 * noise(rng, 3, 8)
    ripples = np.sin(phase + 0.4 * np.sin(phase)) * smoothstep(1.2, -1.2, gravel)
    bed = 1.3 * ripples + 1.1 * noise(rng, 5, 50)
    color = mix((0.45, 0.385, 0.26), (0.385, 0.335, 0.245), 0.5 + 0.2 * gravel - 0.15 * ripples)
    ground = Ground(color * np.exp(0.08 * grain)[..., None], bed + 0.16 * grain, vec(0.42, 0.36, 0.25))
    for count, small, large in ((24000, 1.1, 2.4), (3600, 2.2, 4.5), (380, 4.5, 9.5)):
        for _ in range(count):
            at = rng.uniform(0, SIZE, 2)
            cell = int(at[0]), int(at[1])
            if gravel[cell] < rng.normal(0.2, 1):
                continue
            size = rng.uniform(small, large) * vec(1, rng.uniform(0.55, 0.9), 0.5)
            tint = mix((0.36, 0.345, 0.31), (0.44, 0.34, 0.22), rng.random()) * rng.uniform(0.6, 1.35)
            stamp(ground, at, size, rng.uniform(0, 7), bed[cell], tint)
    ground.color *= 1 + 0.16 * np.minimum(cavity(ground.height, 3), 0)[..., None]
    return ground


def snow(rng: Rng) -> Ground:
    drifts = noise(rng, 4, 12, 1.6)
    height = 3.2 * drifts + 0.09 * noise(rng, 110, 500) + 0.35 * noise(rng, 30, 110, 3)
    for cycles, depth in ((8, 2.6), (14, 1.6), (24, 0.9)):
        # The wind leaves plates of crust, cut sharply on one side and fading out on the other.
        plates = noise(rng, cycles, cycles * 6, 2.6)
        edge = smoothstep(0, 0.7, plates)
        height += 1.35 * depth * (edge - blur(edge, 10)) * smoothstep(-1, 1, noise(rng, 5, 16))
    height = warp(height, 8 * noise(rng, 2, 6), 0 * drifts)
    color = mix((0.8, 0.835, 0.89), (0.89, 0.9, 0.91), 0.55 + 0.4 * cavity(height, 10))
    color *= 1 + 0.012 * noise(rng, 180, 600)[..., None]
    return Ground(floats(color), height, vec(0.85, 0.87, 0.9))
