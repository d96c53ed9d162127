"""The beetle, the bat and the firefly. Those that have a front face right, like the frog."""

from hopper.aseprite import Tag
from hopper.palette import rgb
from hopper.pixels import TILE, Pixels, blank, grid, grids, layered, outlined, stamp, standing
from hopper.stencils import Stencils


def beetle() -> list[Tag]:
    shell = grid("""
        ................
        .............x..
        ...vvvv......xx.
        ..vwwvvuu.....x.
        .vvwvvuuut...xe.
        .vvvuuuutkiiih..
        .uuuuuuutiiwwwh.
        .uuuuuuuthiwwkh.
        .tuuuuuttghwwkh.
        ..ttttttkgghhg..
        ................
    """)
    legs = grids("""
        ..k...k...k..  ..k...k...k..  ..k...k...k..  ..k...k...k..
        .kk...kk.kk..  ..kk.kk...kk.  ...kk.k....kk  ..kk..kk..kk.
    """)
    walk = [
        layered(TILE, TILE, (pair, 1, 14), (outlined(shell), 0, 3 + i % 2)) for i, pair in enumerate(legs)
    ]
    flat = grid("""
        ................
        ...vvwvvu....xx.
        .vvvuuuuutkwhwg.
        .tttttttttkgggg.
        k..............k
    """)
    return [Tag("walk", walk, 120), Tag("flat", [standing(outlined(flat))], 400)]


def bat() -> list[Tag]:
    body = grid("""
        v....v
        vp..pv
        vvvvvu
        vyvvyu
        vkvukU
        uuuuuu
        uwuuwt
        .uttt.
        .t..t.
    """)
    wings = grids("""
        .U..  ....  ....  ....
        UU..  ....  ....  ....
        UuU.  ....  ....  .UU.
        UuuU  .UUU  ....  UuuU
        utuu  Uuuu  ...U  Utut
        ..tt  utut  .UUu  u.tt
        ...t  u.t.  Uuut  ....
        ....  ....  Uut.  ....
        ....  ....  Uu..  ....
        ....  ....  .u..  ....
    """)
    frames = [
        layered(TILE, TILE, (wing, 1, 3), (wing[:, ::-1], 11, 3), (body, 5, y))
        for wing, y in zip(wings, (4, 3, 2, 3), strict=True)
    ]
    return [Tag("fly", [outlined(frame) for frame in frames], 90)]


def firefly() -> list[Tag]:
    body = grid("""
        ..........
        ..........
        ..........
        ..........
        ..yyybsss.
        .yxwxybwks
        .ywwxyrsss
        .yxxyyo...
        .oyyyoo...
        ..oooo....
    """)
    wings = grids("""
        .zw...  ......
        .zww..  ......
        ..zww.  zwww..
        ...nz.  .nzzz.
    """)
    cut = Stencils(TILE, TILE)

    def frame(i: int, bob: int, glow: float) -> Pixels:
        picture = blank(TILE, TILE)
        picture[cut.oval(7, 8 + bob, glow)] = rgb(0xFFE680, 50)
        picture[cut.oval(7, 8 + bob, glow - 1.3)] = rgb(0xFFE680, 110)
        insect = layered(TILE, TILE, (wings[i % 2], 4, 1 + bob), (body, 3, 1 + bob))
        stamp(picture, outlined(insect, "b"), 0, 0)
        return picture

    beats = (0, 6.0), (0, 6.5), (0, 7.0), (1, 7.0), (1, 6.5), (1, 6.0)
    return [Tag("hover", [frame(i, *beat) for i, beat in enumerate(beats)], 90)]
