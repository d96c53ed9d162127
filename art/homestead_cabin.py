"""The log cabin. Its ridge runs along X, and its door and porch face +Z."""

import numpy as np

from arrays import Rng, vec
from cargo import IRON
from homestead_parts import (
    CREAM,
    PAINT,
    TARRED,
    TIMBER,
    WEATHERED,
    board,
    log,
    pane,
    shingled,
    stonework,
    varied,
)
from mesh import Mesh, merge
from stones import BUFF

# To the middle of the logs.
HALF_WIDTH_M, HALF_DEPTH_M = 2.35, 1.85
FLOOR_M, FOOTING_M, RIDGE_M = 0.25, -0.8, 4.2
COURSE_M, LOG_RADIUS_M = 0.3, 0.18
PITCH = np.radians(38)


def walls(rng: Rng) -> Mesh:
    """The side walls lie half a course higher, and go on up to make the gables."""
    parts = []
    for side in (-1, 1):
        for y in FLOOR_M + COURSE_M * (np.arange(8) + 0.5):
            path = [
                (end * (HALF_WIDTH_M + rng.uniform(0.3, 0.44)), y, side * HALF_DEPTH_M) for end in (-1, 1)
            ]
            parts.append(log(rng, path, LOG_RADIUS_M * rng.uniform(0.95, 1.05, 2), 7, TIMBER))
        for y in FLOOR_M + COURSE_M * np.arange(13):
            under_roof = (RIDGE_M - 0.06 - y) / np.tan(PITCH)
            reach = np.minimum(HALF_DEPTH_M + rng.uniform(0.3, 0.44, 2), under_roof)
            path = [(side * HALF_WIDTH_M, y, -reach[0]), (side * HALF_WIDTH_M, y, reach[1])]
            beam = log(rng, path, LOG_RADIUS_M, 7, TIMBER, ends=y < 2.5)
            if y >= 2.5:
                _, heights, z = beam.positions.T
                beam.positions[:, 2] = np.sign(z) * (RIDGE_M - 0.06 - heights) / np.tan(PITCH)
            parts.append(beam)
    return merge(parts)


def roof(rng: Rng) -> Mesh:
    parts = [log(rng, [(x, RIDGE_M + 0.02, 0) for x in (-3.1, 3.1)], 0.11, 6, TIMBER)]
    for yaw in (0, np.pi):
        # The bargeboards cross above the ridge; one of each pair stands proud, so that they do not flicker.
        trim = [board((x + 0.012, -0.02, 1.33), (0.07, 0.22, 3.5), WEATHERED) for x in (-2.95, 2.95)]
        slope = merge([shingled(rng, 5.9, 3.0, 6, 11, PITCH), merge(trim).turned(0, PITCH)])
        parts.append(slope.moved((0, RIDGE_M, 0)).turned(1, yaw))
    return merge(parts)


def chimney(rng: Rng) -> Mesh:
    parts = [
        stonework(rng, 0.66, 0.66, (3.45, 4.0, 4.4, 4.8), 0.6),
        board((0, 4.86, 0), (0.9, 0.12, 0.9), BUFF),
        pane((0, 0, 4.925), 0.46, 0.46, IRON * 0.1).turned(0, -np.pi / 2),
    ]
    return merge(parts).moved((1.55, 0, -0.55))


def window(rng: Rng) -> Mesh:
    """For a wall whose logs are centred on z = 0."""
    low, high = vec(0.015, 0.03, 0.05), vec(0.12, 0.22, 0.32)
    parts = [
        board((0, 0, 0.11), (0.74, 0.86, 0.22), CREAM),
        board((0, -0.46, 0.15), (0.9, 0.07, 0.3), TARRED),
    ]
    for x in (-1, 1):
        parts += [pane((x * 0.16, y, 0.226), 0.27, 0.33, [low, low, high, high]) for y in (-0.19, 0.19)]
        parts.append(board((x * 0.52, 0, 0.19), (0.28, 0.82, 0.05), varied(rng, PAINT)))
    return merge(parts).moved((0, 1.5, 0))


def door(rng: Rng) -> Mesh:
    parts = [board((0, 1, 0.11), (1.12, 2, 0.22), TARRED)]
    for x in (-0.33, -0.11, 0.11, 0.33):
        shades = varied(rng, PAINT) * vec(0.7, 0.7, 1.1, 1.1)[:, None]
        parts.append(pane((x, 0.96, 0.226), 0.205, 1.86, shades))
    parts += [pane((-0.15, y, 0.232), 0.62, 0.07, IRON * 0.4) for y in (0.4, 1.5)]
    parts.append(board((0.32, 0.95, 0.25), (0.05, 0.18, 0.06), CREAM))
    return merge(parts).moved((0, FLOOR_M, HALF_DEPTH_M))


def porch(rng: Rng) -> Mesh:
    """Its posts and step go as deep as the footing."""
    parts = [
        shingled(rng, 2.5, 1.85, 4, 5, np.radians(15)).moved((0, 2.97, 1.6)),
        log(rng, [(x, 2.39, 3.1) for x in (-1.3, 1.3)], 0.09, 6, TIMBER),
        board((0, -0.32, 2.6), (2.1, 0.96, 1.15), [TARRED * 0.5, TARRED], ends=False),
        stonework(rng, 1.1, 0.36, (FOOTING_M, -0.32, 0.02), 1.1).moved((0, 0, 3.42)),
        board((0, 0.06, 3.45), (1.3, 0.08, 0.5), WEATHERED),
    ]
    for z in (2.2, 2.5, 2.8, 3.1):
        parts.append(
            board((0, FLOOR_M - 0.045, z), (rng.uniform(2.3, 2.4), 0.09, 0.285), varied(rng, WEATHERED))
        )
    for side in (-1, 1):
        x = side * 1.03
        parts += [
            log(rng, [(x, FOOTING_M, 3.1), (x, 2.36, 3.1)], (0.1, 0.08), 6, TIMBER, ends=False),
            log(rng, [(x, 1.9, 3.1), (x - side * 0.45, 2.36, 3.1)], 0.045, 4, TIMBER, ends=False),
            log(rng, [(x, 1.0, 1.9), (x, 1.0, 3.1)], 0.05, 5, TIMBER, ends=False),
        ]
    return merge(parts)


def cabin(rng: Rng) -> Mesh:
    footing = stonework(rng, 5.04, 4.04, (FOOTING_M, -0.18, FLOOR_M), 0.9)
    parts = [footing, walls(rng), roof(rng), chimney(rng), door(rng), porch(rng)]
    parts += [window(rng).moved((x, 0, HALF_DEPTH_M)) for x in (-1.5, 1.5)]
    parts += [window(rng).moved((0, 0, HALF_WIDTH_M)).turned(1, side * np.pi / 2) for side in (-1, 1)]
    return merge(parts)
