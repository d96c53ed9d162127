"""The textures that tile: masonry, wood and roofing. Each is a colour and a height."""

import numpy as np

from arrays import Floats, Ints, Rng, floats, mix, smoothstep, vec
from texture import COLUMNS, ROWS, SIZE, Ground, cavity, noise


def blocks(rng: Rng, courses: int, across: tuple[int, int]) -> tuple[Ints, Floats]:
    """Random ashlar: the number of each pixel's block, and how far inside that it is."""
    tall = SIZE // courses
    number, inside = np.zeros((SIZE, SIZE), np.int64), np.zeros((SIZE, SIZE))
    for course in range(courses):
        rows = slice(course * tall, (course + 1) * tall)
        widths = rng.uniform(0.65, 1.35, rng.integers(*across))
        joints = np.append(0, np.cumsum(widths)) * SIZE / widths.sum()
        along = (COLUMNS[rows] + rng.uniform(0, SIZE)) % SIZE
        block = np.searchsorted(joints, along, side="right") - 1
        x = np.minimum(along - joints[block], joints[block + 1] - along)
        y = tall / 2 - np.abs(ROWS[rows] % tall - tall / 2)
        number[rows] = course * across[1] + block
        inside[rows] = np.minimum(np.minimum(x, y), 18) - np.maximum(18 - np.maximum(x, y), 0) ** 2 / 44
    return number, inside


def each(rng: Rng, number: Ints) -> Floats:
    """A value from 0 to 1 for each numbered piece."""
    return floats(rng.random(number.max() + 1)[number])


def stone(rng: Rng) -> Ground:
    number, inside = blocks(rng, 8, (4, 6))
    inside = inside + 1.1 * noise(rng, 14, 70)
    face, grain, stain = noise(rng, 9, 60), noise(rng, 60, 260), noise(rng, 3, 20)
    height = smoothstep(1, 16, inside) * (8 + 5 * each(rng, number) + 1.5 * face + 0.6 * np.abs(face))
    color = mix((0.5, 0.41, 0.29), (0.45, 0.41, 0.35), each(rng, number))
    color *= (0.76 + 0.42 * each(rng, number) + 0.05 * stain + 0.035 * grain)[..., None]
    color = mix((0.25, 0.22, 0.175), color, smoothstep(2, 7, inside))
    color *= 1 + 0.1 * cavity(height, 8)[..., None]
    return Ground(color, height + 0.22 * grain, vec(0.45, 0.36, 0.255))


def plaster(rng: Rng) -> Ground:
    """Tinted, it is dressed stone too."""
    trowel, grain = noise(rng, 5, 40), noise(rng, 50, 240)
    pits = smoothstep(1.9, 2.8, noise(rng, 40, 130))
    shade = 1 + 0.035 * noise(rng, 3, 30) + 0.02 * grain - 0.14 * pits
    return Ground(np.dstack([shade] * 3), 1.6 * trowel + 0.16 * grain - 1.5 * pits, vec(0.76, 0.72, 0.64))


def cobbles(rng: Rng) -> Ground:
    count = 11
    seeds = rng.uniform(0.18, 0.82, (count, count, 2))
    y, x = ROWS * count / SIZE, COLUMNS * count / SIZE
    distances, numbers = [], []
    for down, across in np.ndindex(3, 3):
        row, column = y.astype(np.int64) + down - 1, x.astype(np.int64) + across - 1
        seed = seeds[row % count, column % count]
        distances.append(np.hypot(row + seed[..., 0] - y, column + seed[..., 1] - x))
        numbers.append(row % count * count + column % count)
    number = np.take_along_axis(np.array(numbers), np.argmin(distances, axis=0)[None], 0)[0]
    ranked = np.sort(distances, axis=0)
    # A soft minimum over the neighbours rounds each stone's corners.
    inside = -np.log(np.exp(-9 * (ranked[1:] - ranked[0])).sum(axis=0)) / 9
    grain = noise(rng, 30, 220)
    height = 13 * np.tanh(3.2 * np.maximum(inside - 0.04, 0)) * (0.7 + 0.5 * each(rng, number))
    color = mix((0.36, 0.3, 0.23), (0.3, 0.29, 0.28), each(rng, number))
    color *= (0.75 + 0.5 * each(rng, number) + 0.05 * grain)[..., None]
    earth = mix((0.14, 0.11, 0.075), (0.1, 0.14, 0.04), 0.4 + 0.5 * noise(rng, 4, 30))
    color = mix(earth, color, smoothstep(0.03, 0.14, inside))
    return Ground(color, height + 0.3 * grain, vec(0.3, 0.265, 0.21))


def timber(rng: Rng) -> Ground:
    """Its grain runs up the image."""
    rings = np.sin(2 * np.pi * 26 * COLUMNS / SIZE + 3.5 * noise(rng, 4, 16, 5).T)
    fibre = noise(rng, 40, 260, 14).T
    color = mix((0.22, 0.115, 0.05), (0.36, 0.21, 0.1), 0.55 + 0.16 * rings + 0.16 * fibre)
    return Ground(color, 0.5 * rings + 0.55 * fibre, vec(0.3, 0.175, 0.085))


def planks(rng: Rng) -> Ground:
    wood = timber(rng)
    number, inside = blocks(rng, 8, (1, 3))
    number, inside = number.T, inside.T
    shifted = (ROWS.astype(np.int64) + 211 * number) % SIZE, COLUMNS.astype(np.int64)
    shade = (0.75 + 0.5 * each(rng, number)) * (0.25 + 0.75 * smoothstep(1, 5, inside))
    height = wood.height[shifted] + 6 * smoothstep(0, 8, inside)
    return Ground(wood.color[shifted] * shade[..., None], height, wood.albedo)


def slates(rng: Rng) -> Ground:
    """Grey, so that each roof can tint it."""
    side = SIZE / 8
    height, shade = np.zeros((SIZE, SIZE)), np.zeros((SIZE, SIZE))
    # Each course is laid twice: where it shows between the round ends of the one above, and then whole.
    for below in (1, 0):
        course = (ROWS // side + below).astype(np.int64)
        along = COLUMNS / side + course % 2 / 2
        x, y = along % 1 - 0.5, ROWS / side - course
        inside = 0.5 - np.hypot(x, np.maximum(y - 0.5, 0))
        tone = np.random.default_rng(5).random((8, 8))[course % 8, along.astype(np.int64) % 8]
        cover = smoothstep(0, 0.04, inside)
        height += cover * ((y + 0.6) * (11 + 4 * tone) - height)
        shade += cover * ((0.7 + 0.5 * tone) * (0.62 + 0.38 * smoothstep(-0.4, 0.6, y)) - shade)
    grain = noise(rng, 10, 120)
    shade = (0.15 + shade) * (1 + 0.04 * grain + 0.2 * cavity(height, 7))
    return Ground(np.dstack([shade] * 3), height + 0.35 * grain, vec(0.55, 0.55, 0.55))


def marble(rng: Rng) -> Ground:
    """A chequer, laid on the diagonal."""
    u, v = 2 * (COLUMNS + ROWS) / SIZE, 2 * (COLUMNS - ROWS) / SIZE
    is_dark = (np.floor(u) + np.floor(v)) % 2
    veins = smoothstep(0.22, 0, np.abs(np.where(is_dark, noise(rng, 3, 40), noise(rng, 3, 40))))
    pale, dark = (
        mix((0.7, 0.65, 0.55), (0.55, 0.48, 0.39), veins),
        mix((0.06, 0.085, 0.085), (0.11, 0.145, 0.135), veins),
    )
    tile = smoothstep(0.5, 0.488, np.maximum(np.abs(u % 1 - 0.5), np.abs(v % 1 - 0.5)))
    color = mix((0.16, 0.14, 0.11), mix(pale, dark, is_dark), tile)
    return Ground(color, tile, floats(color.mean(axis=(0, 1))))
