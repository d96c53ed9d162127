"""The cliff texture: bedded limestone, broken at every scale because it is mapped at two."""

import numpy as np

from arrays import Floats, Rng, floats, mix, smoothstep, vec
from texture import ROWS, SIZE, Ground, blur, cavity, noise, warp, window


def blocks(rng: Rng, size: float, aspect: float) -> tuple[Floats, Floats]:
    """Height and tone of interpenetrating chiselled blocks, which meet in creases, not in grout."""
    height, tone = np.full((SIZE, SIZE), -0.5 * size), np.zeros((SIZE, SIZE))
    for _ in range(int(1.5 * (SIZE / size) ** 2 / aspect)):
        r = size * rng.uniform(0.5, 1.3)
        where, u, v = window(rng.uniform(0, SIZE, 2), 1.8 * r * max(aspect, 1), rng.normal(0, 0.08))
        u = u / aspect
        top = rng.normal(0, 0.17) * u + rng.normal(0, 0.2) * v
        for side in range(4):
            angle = side * np.pi / 2 + rng.normal(0, 0.1 if side % 2 else 0.38)
            beyond = u * np.cos(angle) + v * np.sin(angle) - r * rng.uniform(0.3, 0.85)
            top = np.minimum(top, -beyond * rng.uniform(0.5, 2.4))
        # The limit keeps a shallow side from being cut off by the window's edge.
        top = np.minimum(top + rng.uniform(0, 0.3) * r, 2 * (1.3 * r - np.hypot(u, v)))
        tone[where] = np.where(top > height[where], rng.normal(), tone[where])
        height[where] = np.maximum(top, height[where])
    return height, tone


def beds(rng: Rng, count: int) -> tuple[Floats, Floats, Floats]:
    """Ledge height, tone and parting lines of strata of uneven thickness."""
    edges = np.concatenate([[0], np.cumsum(rng.uniform(0.4, 1.6, count) ** 2)])
    edges *= SIZE / edges[-1]
    bed = np.searchsorted(edges, ROWS, side="right") - 1
    edge = np.minimum(ROWS - edges[bed], edges[bed + 1] - ROWS)
    height = rng.normal(size=count)[bed] * smoothstep(0, 5, edge) + smoothstep(0, 7, edge)
    return height, rng.normal(size=count)[bed], smoothstep(3, 0.3, edge)


def cracks(rng: Rng) -> Floats:
    depth = np.zeros((SIZE, SIZE))
    for _ in range(95):
        at, heading = rng.uniform(0, SIZE, 2), rng.normal(1.72, 0.2)
        steps, width = int(rng.integers(3, 10)), rng.uniform(1.2, 3.2)
        for step in range(steps):
            angle, length = heading + rng.normal(0, 0.4), rng.uniform(8, 26)
            where, u, v = window(at, length + 4, angle)
            taper = np.sin(np.pi * (step + 0.5) / steps)
            distance = np.hypot(u - np.clip(u, 0, length), v)
            depth[where] = np.maximum(depth[where], taper * smoothstep(width * taper + 0.8, 0, distance))
            at = at + length * vec(np.sin(angle), np.cos(angle))
    return depth


def rock(rng: Rng) -> Ground:
    height, tone, seams = np.zeros((3, SIZE, SIZE))
    large, large_tone = blocks(rng, 105, 0.9)
    for size, aspect, weight in ((44, 1.9, 0.85), (17, 2.0, 0.55)):
        h, t = blocks(rng, size, aspect)
        height += weight * h * (0.3 + 0.7 * smoothstep(-1.2, 0.8, noise(rng, 4, 14)))
        tone += 0.055 * weight * t
    for count, depth in ((17, 4.0), (64, 1.1)):
        # Beds are faulted by the large blocks and pinch out, so that no line crosses the whole tile.
        slip = 7 * large_tone + 5 * noise(rng, 2, 12)
        h, t, parting = (warp(field, slip, 0 * slip) for field in beds(rng, count))
        exposed = smoothstep(-0.7, 0.9, noise(rng, 8, 30, 3))
        height += depth * h * exposed
        tone += 0.05 * t
        seams = np.maximum(seams, parting * exposed * min(1, 0.4 * depth))
    seams = np.maximum(seams, cracks(rng))
    down, across = 0.9 * noise(rng, 16, 150), 1.1 * noise(rng, 16, 150)
    height = warp(height + large - 2.5 * seams, down, across) + 0.45 * noise(rng, 35, 330, 1.4)
    seams, tone = warp(seams, down, across), warp(tone + 0.035 * large_tone, down, across)

    color = mix((0.205, 0.205, 0.205), (0.25, 0.21, 0.165), 0.4 + 0.2 * noise(rng, 7, 90, 2.5) + tone)
    lichen = smoothstep(1.7, 2.8, noise(rng, 40, 260) + 0.6 * noise(rng, 6, 20))
    color = mix(color, (0.29, 0.29, 0.22), 0.6 * lichen)
    streaks = noise(rng, 5, 40, 0.14)
    shade = tone + 0.045 * streaks + 0.055 * noise(rng, 70, 500) - 0.55 * seams
    shade += 0.2 * cavity(height, 3) + 0.17 * cavity(height, 14)
    shade -= blur(shade, 70)
    return Ground(floats(color * np.exp(shade)[..., None]), height, vec(0.22, 0.205, 0.19))
