"""The hero, put together from a head, a body and the loose end of a scarf."""

import numpy as np

from hopper.aseprite import Tag
from hopper.pixels import Pixels, grid, grids, layered, outlined

SIZE = 24
# The scarf's collar is the last two rows of each head.
SMILE, BLINK, GASP, WINCE, GRIN, BACK = grids("""
    ..555..555..  ............  ..555..555..  ............  ..555..555..  ..555..555..
    .5www45www4.  ..555..555..  .5wwk45wwk4.  ..555..555..  .5444454444.  .5444..5444.
    .4wkk44wkk4.  .5444454444.  .4wwk44wwk4.  .5k44454k44.  .44k4444k44.  .4444444443.
    .4wkk44wkk4.  .4kkk44kkk4.  .4www44www4.  .44kk4kk444.  .4k4k44k4k4.  .4444444443.
    444444444444  444444444444  444444444444  44k44444k444  444444444444  444344443443
    4pp414444144  4pp414444144  4pp444qq4444  4pp444444444  4pp4qqqqqq4p  444443344443
    344441111444  344441111444  344444qs4444  34444qqqq444  34444qssq444  344444444433
    .3344xxxxxx.  .3344xxxxxx.  .3344xxxxxx.  .334qxxxxqx.  .3344xqqxxx.  .3333333333.
    .rrssssssr..  .rrssssssr..  .rrssssssr..  .rrssssssr..  .rrssssssr..  ..rssssssr..
    ..qrrrrrrr..  ..qrrrrrrr..  ..qrrrrrrr..  ..qrrrrrrr..  ..qrrrrrrr..  ..qrrssrrq..
""")
STAND, REACH, PUSH, GATHER = grids("""
    ................  ................  ................  ................
    ....33xxxxx3....  ...433xxxxx34...  ....33xxxxx3....  ....33xxxxx3....
    ...343xxxxx34...  ..4.33xxxxx3....  ...3344xxxx3....  ....344xxxx3....
    ....333eee33....  ....333eee3344..  ..44333eee33....  ....3344ee3.....
    ....444..444....  ...33......444..  .44......333....  .....44433......
    ................  ................  ................  ................
    ................  ................  ................  ................
""")
LEAP, SPLAY, CLAMBER = grids("""
    ................  ................  ................
    ....34xxxxx34...  .44333xxxxx3344.  ....344rr443....
    ....34xxxxx3....  ....33xxxxx3....  ...3344rq4433...
    ....333eee3.....  ...4433eee344...  ...44333333.....
    ....43..43......  ..44........44..  .........33.....
    ...44..44.......  ................  .........444....
    ...4...4........  ................  ................
""")
DROOP, SWAY, FLUTTER, RIPPLE, RAISED = grids("""
    ......  ......  ......  ......  .ss...
    ......  ......  ss....  ......  .rs...
    ......  ......  .rss..  ...ss.  ..rs..
    ....sr  ...ssr  ..rrsr  sssrrr  ..rrsr
    ...srq  ..srrq  ....rq  .rr..q  ....rq
    ...sr.  ..rr..  ......  ......  ......
    ...r..  ......  ......  ......  ......
""")
ARM = grid("""
    44
    44
    3.
    33
    .3
""")
BALL = grid("""
    ....4555....
    ..44455www..
    .r44444wwk4.
    .sr4444wwk4.
    3rsr44444444
    33rsr4pp4111
    333rsr444xxx
    3443rsrrxxxx
    .44433rsrrr.
    .3443xxxx44.
    ..3344ee44..
    ....4444....
""")


def pose(head: Pixels, body: Pixels, scarf: Pixels, lift: int = 0, nod: int = 0, lean: int = 0) -> Pixels:
    """Leaves the outline off, so that arms can be added first."""
    neck = 18 - lift + nod
    parts = (scarf, 1 + lean, neck - 4), (body, 4, 18 - lift), (head, 6 + lean, neck - 9)
    return layered(SIZE, SIZE, *parts)


def cheering(scarf: Pixels, body: Pixels, lift: int) -> Pixels:
    arms = (ARM, 4, 13 - lift), (np.fliplr(ARM), 18, 13 - lift)
    return layered(SIZE, SIZE, (pose(GRIN, body, scarf, lift), 0, 0), *arms)


def climbing(stretch: int) -> Pixels:
    arms = (ARM, 4, 12 - stretch), (np.fliplr(ARM), 18, 13 + stretch)
    return layered(SIZE, SIZE, *arms, (CLAMBER, 4, 17), (BACK, 6, 8))


def frog() -> list[Tag]:
    def tag(name: str, milliseconds: int | tuple[int, ...], *frames: Pixels) -> Tag:
        return Tag(name, [outlined(frame) for frame in frames], milliseconds)

    up, down = pose(SMILE, STAND, DROOP), pose(SMILE, STAND, SWAY, nod=1)
    curled = layered(20, 20, (FLUTTER, 1, 2), (BALL, 4, 4))
    return [
        tag("idle", (420, 420, 420, 300, 120), up, down, up, down, pose(BLINK, STAND, SWAY, nod=1)),
        tag(
            "run",
            70,
            pose(SMILE, GATHER, RIPPLE, nod=1, lean=1),
            pose(SMILE, PUSH, RIPPLE, lean=1),
            pose(SMILE, PUSH, FLUTTER, lift=2, lean=1),
            pose(SMILE, REACH, FLUTTER, lift=2, lean=1),
            pose(SMILE, REACH, RAISED, lift=1, lean=1),
            pose(SMILE, GATHER, FLUTTER, lean=1),
        ),
        tag("jump", 100, pose(SMILE, LEAP, DROOP, lift=2), pose(SMILE, LEAP, SWAY, lift=2)),
        tag("fall", 100, pose(GASP, SPLAY, RAISED), pose(GASP, SPLAY, FLUTTER)),
        tag("flip", 70, *(layered(SIZE, SIZE, (np.rot90(curled, -turn), 2, 4)) for turn in range(4))),
        tag("climb", 110, climbing(2), climbing(0), np.fliplr(climbing(2)), np.fliplr(climbing(0))),
        tag("hurt", 90, pose(WINCE, SPLAY, RAISED, lean=-1), pose(WINCE, REACH, FLUTTER, lift=1, lean=-1)),
        tag(
            "cheer",
            (160, 90, 160, 90),
            pose(GRIN, STAND, SWAY, nod=1),
            cheering(DROOP, LEAP, 2),
            cheering(SWAY, LEAP, 4),
            cheering(SWAY, STAND, 1),
        ),
    ]
