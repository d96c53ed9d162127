"""Autotiled ground. Rock collides; soil, sand and snow are a cover that is laid over it."""

import numpy as np

from hopper.palette import ramp
from hopper.pixels import TILE, Pixels, grid, paint, recoloured
from hopper.stencils import Mask, rim
from hopper.terrain import PATCH, WOBBLE, Painter, by_column, cover, depth, repeated

COBBLE_CENTRES = (3, 2), (11, 4), (6, 9), (14, 12), (4, 14)
GRAIN = grid("""
    cccccccccccccccc
    ccccccccccBBcccc
    ccddcccccccccccc
    ccBBcccccccccccc
    cccccccccccccccc
    ccccccccdccccccc
    cccccccccccccccc
    cccccccccccccBcc
    ccccBccccccccccc
    cccccccccccccccc
    cccccccccdddcccc
    cccccccccBBBcccc
    cdcccccccccccccc
    cccccccccccccccc
    ccccccBccccccccc
    cccccccccccccccc
""")


def cobbles(colours: str) -> Pixels:
    """Cells round scattered centres, which repeat with the tile."""

    def offset(along: np.ndarray, centre: int) -> np.ndarray:
        return np.asarray((along - centre + TILE // 2) % TILE - TILE // 2)

    distances = [np.hypot(offset(PATCH.x, x), 1.35 * offset(PATCH.y, y)) for x, y in COBBLE_CENTRES]
    cell = np.argmin(distances, axis=0)
    crack = (cell != np.roll(cell, -1, 0)) | (cell != np.roll(cell, -1, 1))
    lit = np.roll(crack, 1, 0) & (cell % 2 == 0)
    return np.array(ramp(colours), dtype=np.uint32)[np.where(crack, 0, np.where(lit, 2, 1))]


def rock(outer: str, inner: str, edge: str = "k") -> Painter:
    def painter(solid: Mask) -> Pixels:
        inward = depth(solid)
        picture = np.where(inward + WOBBLE > 8, cobbles(inner), cobbles(outer))
        return paint(
            picture,
            (rim(solid, 2, 0) | rim(solid, 0, 3), outer[0]),
            (rim(solid, -2, 0) | (cover(solid) <= 3), outer[2]),
            (inward == 1, edge),
            (~solid, "."),
        )

    return painter


def soil(body: str, cap: str, fringe: str) -> Painter:
    """`cap` is the outline and then four shades. The underside is ragged, so that the rock shows through."""

    def painter(solid: Mask) -> Pixels:
        inward, down, up = depth(solid), cover(solid), cover(solid, -1)
        hem, ragged = by_column(fringe) + 3, by_column("3345666543233443")
        return paint(
            recoloured(repeated(GRAIN), "Bcd", body),
            ((up <= ragged + 1) | (down <= hem + 2) | rim(solid, 1, 0) | rim(solid, -1, 0), body[0]),
            (up <= ragged, "."),
            (down <= hem, cap[1]),
            (down < hem, cap[2]),
            (down <= hem - 4, cap[3]),
            (down <= 2, cap[4]),
            ((inward == 1) & (down <= hem), cap[0]),
            (~solid, "."),
        )

    return painter


def wall(colours: str) -> Painter:
    def painter(solid: Mask) -> Pixels:
        return paint(np.roll(cobbles(colours), (5, 7), (0, 1)), (~solid, "."))

    return painter


def deck(solid: Mask) -> Pixels:
    x, y = PATCH.x % TILE, PATCH.y % TILE
    picture = recoloured(repeated(GRAIN), "Bcd", "fff")
    return paint(
        picture,
        ((abs(x - y) <= 1) | (abs(x + y - 15) <= 1), "g"),
        (cover(solid) <= 6, "k"),
        (cover(solid) <= 5, "y"),
        ((cover(solid) <= 5) & ((x + y) % 8 < 4), "F"),
        (cover(solid) <= 2, "j"),
        (depth(solid) == 1, "k"),
        (~solid, "."),
    )


PAINTERS: dict[str, Painter] = {
    "stone": rock("ghi", "Ggg"),
    "ice": rock("mnz", "lmm", "l"),
    "shale": rock("Bcd", "AbB"),
    "slate": rock("fGg", "FfG"),
    "mantle": rock("aqr", "aqq"),
    "magma": rock("rso", "osr", "q"),
    "core": rock("oyx", "xyo", "s"),
    "grass": soil("bBc", "12345", "6787665678876567"),
    "earth": soil("bBc", "aBBBd", "3333333333333333"),
    "sand": soil("dex", "cdexw", "5556665555666555"),
    "snow": soil("ijw", "hjzww", "7788877667788776"),
    "rust": soil("qrs", "aqsoy", "5566555566655555"),
    "moss": soil("Ftu", "ktuvp", "6797656889766567"),
    "wall": wall("kFF"),
    "earth_wall": wall("kaa"),
    "ice_wall": wall("Fll"),
    "deck": deck,
}
