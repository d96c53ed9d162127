"""The cells of `tiles.png`. The game knows them by number, so new ones go at the end."""

import numpy as np

from hopper import terrain
from hopper.foliage import leaves
from hopper.palette import INK, ramp, rgb
from hopper.pixels import TILE, Pixels, blank, grid, grids, layered, outlined, sheet, standing
from hopper.stencils import Stencils


def planks() -> list[Pixels]:
    left, middle = grids("""
        .aaaaaaaaaaaaaaa  aaaaaaaaaaaaaaaa
        aeeeeeeeeeeeeeec  eeeeeeeeeeeeeeec
        aedbddddccdddddb  edbddddddccddbdb
        adddddddddddccdb  ddddcccddddddddb
        accccccccccccccb  cccccccccccccccb
        .aaaaaaaaaaaaaaa  aaaaaaaaaaaaaaaa
        ...abba.........  ................
        ...adca.........  ................
        ....aa..........  ................
    """)
    right = left[:, ::-1].copy()
    right[1:5, 0] = ramp("eedc")
    return [layered(TILE, TILE, (plank, 0, 0)) for plank in (left, middle, right)]


def ladder() -> Pixels:
    rung = grid("""
        .adca......adca.
        .adca......adca.
        .adcaaaaaaaadca.
        .aeeeeeeeeeeeda.
        .acccccccccccba.
        .abbaaaaaaaabba.
        .adca......adca.
        .adca......adca.
    """)
    return np.tile(rung, (2, 1))


def spikes() -> Pixels:
    spike = grid("""
        ...k....
        ..kwk...
        ..kwk...
        .kwjik..
        .kwjhk..
        kwjjihk.
        kwjihhk.
        kjiihgk.
    """)
    return standing(np.tile(spike, (1, 2)))


def water() -> list[Pixels]:
    """Four frames of the surface, then the body. It is a little see-through."""
    body = np.full((TILE, TILE), rgb(INK["m"] >> 8, 205), dtype=np.uint32)
    wave = grid("""
        ..wwwww.........
        wwzzzzzww.....ww
        zznnnnnzzwwwwwzz
        nnnnnnnnnzzzzznn
        nn.....nnnnnnnnn
        .........nnnnn..
    """)
    frames = []
    for i in range(4):
        glint = grid("nnn" if i % 2 else ".n.")
        frame = layered(TILE, TILE, (np.roll(wave, 4 * i, 1), 0, 1), (glint, 3, 10), (glint, 11, 13))
        submerged = np.logical_or.accumulate(frame != 0, 0)
        frames.append(np.where(submerged & (frame == 0), body, frame))
    return [*frames, body]


def plants() -> list[Pixels]:
    tufts = grids("""
        ..............  ......4.......
        ..............  ..4...4....4..
        .....4........  ..4..43...44..
        ..4..4...4....  ..34.43..43...
        ..34.3..43..4.  4..3.33.433..4
        ...3433.3..43.  .3.3343.33..43
        ...2332322.32.  .2322332232.32
    """)
    flowers = grids("""
        ...w.w...  .........  ....v....
        ..wwwww..  ..s.s.s..  ...vvu...
        .wwyyyww.  ..sssrr..  ...uvv...
        ..wyyow..  ..ssrrr..  ..vvuvu..
        .wwwwwww.  ..srrrq..  ..uvvuu..
        ...w.w...  ...rqq...  ...uut...
    """)
    stalk = grid("""
        ....3....
        .44.3....
        ..343.44.
        ....343..
        ....2....
    """)
    mushroom = grid("""
        ...oooo.......
        ..oyxoos......
        .oyyoooxs.....
        .ooxoosss.oos.
        .ssssssrroxoss
        ....ed...sssrr
        ....xe.....e..
        ...xxee...xe..
    """)
    heads = [
        outlined(layered(TILE, TILE, (flower, 3, 5)), line)
        for flower, line in zip(flowers, "hqt", strict=True)
    ]
    return [
        *(standing(tuft) for tuft in tufts),
        *(layered(TILE, TILE, (head, 0, 0), (stalk, 3, 11)) for head in heads),
        outlined(standing(mushroom), "a"),
    ]


def bush() -> list[Pixels]:
    picture = blank(2 * TILE, TILE)
    leaves(picture, Stencils(2 * TILE, TILE), [(15, 9, 8), (24, 12, 7), (7, 13, 6), (16, 16, 6)], ramp("234"))
    berry = grid("ps\nsr")
    picture = layered(2 * TILE, TILE, (picture, 0, 0), (berry, 17, 6), (berry, 25, 11), (berry, 8, 12))
    return list(np.hsplit(outlined(picture, "1"), 2))


def woodwork() -> list[Pixels]:
    fence, sign = grids("""
        ................  ................
        ................  .aaaaaaaaaaaaaa.
        ................  aeeeeeeeeeeeeeda
        ...aa......aa...  aedddddddxddddca
        ..aeda....aeda..  aedddddddxxdddca
        ..aeda....aeda..  aedxxxxxxxxxddca
        aaaedaaaaaaedaaa  aedxxxxxxxxxbdca
        ddbedbddddbedbdd  aedbbbbbbxxbddca
        ccbedbccccbedbcc  aedddddddxbdddca
        aaaedaaaaaaedaaa  adcccccccbccccca
        ..aeda....aeda..  .aaaaaaaaaaaaaa.
        aaaedaaaaaaedaaa  ......abba......
        ccbedbccccbedbcc  ......adca......
        aaaedaaaaaaedaaa  ......adca......
        ..adca....adca..  ......adca......
        ..adca....adca..  ......adca......
    """)
    return [fence, sign]


def cave_growths() -> list[Pixels]:
    blue, violet, stalactite, vine = grids("""
        ................  ................  .kihhhhhgkihhgk.  .......21.......
        .......w........  ................  .kiihhhggkihggk.  .......21.44....
        ......wzn.......  ................  ..kihhhgk.kigk..  .......214432...
        .....wzznm......  ................  ..kiihhgk.kigk..  ........2332....
        .....zzznm......  .........w......  ..kjihggk.kigk..  ........21......
        .....zwnnm......  ........wPv.....  ...kihgk...kk...  ....44..21......
        .....znnmm...z..  .......wPvvu....  ...kihgk........  ...4433221......
        .w...znnmm..zwn.  .......PPvuu....  ...kjhgk........  ....232.21......
        .zzn.znnml.zznm.  ..w....Pvvuu....  ...kjigk........  .......21.......
        .zznmlnnmllznmm.  ..PPv..Pvvut....  ....kik.........  .......21.44....
        ..znmlnnmlznnm..  ..PvvutPvvut.Pv.  ....kik.........  ......2134432...
        ..znnmlnmlznml..  ...PvutvvuutPvu.  ....kjk.........  ......21.332....
        ...nnmlnmlnmml..  ...vvuutvuutvuu.  .....k..........  ...44.21........
        ...nmmlmmlnml...  ....vuutvuttvu..  ................  ..443321........
        ..hiihhmlhiihh..  ...hiihhuthiih..  ................  ...232.21.......
        .hhhhggghhhhggg.  ..hhhggghhhhggg.  ................  .......21.......
    """)
    return [outlined(blue), outlined(violet), stalactite, vine]


def tiles() -> Pixels:
    ground = [*terrain.slopes(terrain.grass), *terrain.slopes(terrain.rock)]
    gameplay = [*planks(), ladder(), spikes(), *water()]
    return sheet([*ground, *gameplay, *plants(), *bush(), *woodwork(), *cave_growths()], 8)
