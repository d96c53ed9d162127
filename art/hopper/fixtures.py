"""Things that stay where they are but move: the flag, the spring and the torch."""

import math

from hopper.aseprite import Tag
from hopper.pixels import TILE, Pixels, blank, grid, grids, layered, outlined, stamp, standing


def flag() -> list[Tag]:
    pole = blank(TILE, 32)
    for y in range(4, 29):
        stamp(pole, grid("ec"), 2, y)
    knob, foot = grids("""
        .xy.  .jji.
        .yo.  jiiih
        ....  ihhhg
    """)
    stamp(pole, knob, 1, 2)
    stamp(pole, foot, 1, 28)
    cloth = grid("""
        sssssssssss
        rrrrrrrrrrr
        rrrrxyrrrr.
        rrrxxyyrr..
        rrryyyorr..
        rrrroorrrr.
        rrrrrrrrrrr
        qqqqqqqqqqq
    """)
    limp = grid("""
        ji...
        jji..
        ijih.
        ijih.
        ijiih
        hijih
        hijih
        hi.ih
        h...h
    """)

    def waving(phase: float) -> Pixels:
        picture = pole.copy()
        for x in range(cloth.shape[1]):
            rise = round(min(x / 4, 1.0) * math.sin(0.45 * x - phase))
            stamp(picture, cloth[:, x : x + 1], 4 + x, 5 + rise)
        return outlined(picture)

    down = outlined(layered(TILE, 32, (pole, 0, 0), (limp, 4, 17)))
    return [Tag("down", [down], 400), Tag("wave", [waving(i * math.tau / 6) for i in range(6)], 100)]


def spring() -> list[Tag]:
    shapes = grids("""
        ..............  ..............  .....ssss.....
        ..............  ..............  ....swwssr....
        ..............  ..............  ...sswwsrrr...
        ....ssssss....  ..............  ..ssssrrrwxr..
        ..sswwsssrrr..  ..............  ..wsrrrrrxxr..
        .sswwwsrrwxrr.  ..............  ..xrrwxrrrrq..
        .ssswsrrrxxrr.  ..............  ..rrrxxrrrqq..
        wssrrrrrrrrrrx  ..............  ...qqqqqqqq...
        xrrrrwxrrrrrqq  ...ssssssrr...  ......dd......
        .qqqqqqqqqqqq.  .sswwwsrrwxrr.  .....xxxe.....
        .....dddd.....  wssrrrrwxrrrrx  ......ee......
        ....xxxxxe....  qqqqqqqqqqqqqq  .....xxxe.....
        .....eeed.....  ....dddddd....  ......ee......
        ....xxxxxe....  ...xxxxxxee...  .....xxxe.....
    """)
    rest, squashed, stretched = (outlined(standing(shape, lift=1)) for shape in shapes)
    return [
        Tag("rest", [rest], 400),
        Tag("bounce", [squashed, stretched, rest, stretched, rest], (60, 100, 60, 60, 80)),
    ]


def torch() -> list[Tag]:
    handle = grid("""
        ........
        .jiiihg.
        ..hhgg..
        ...dc...
        ...ih...
        ...cb...
        ........
    """)
    flames = grids("""
        ...s....  ........  ....s...  .s......
        ...ss...  ....s...  ........  ....s...
        ..sos...  ...ss.s.  ...ss...  ...sos..
        ..soos..  ..soos..  ..sos...  ...soos.
        .soyos..  ..soyos.  .soyos..  ..soyos.
        .soyyos.  .soyyos.  .soyyos.  .soyyos.
        .oyxxyo.  .oyxxyo.  .oyxyyo.  .oyyxyo.
        .oyxwyo.  .oywxyo.  .oywwyo.  .oyxwyo.
        ..yxxy..  ..yxxy..  ..yxxy..  ..yxxy..
    """)
    frames = [layered(TILE, TILE, (outlined(handle), 4, 9), (flame, 4, 1)) for flame in flames]
    return [Tag("burn", frames, 110)]
