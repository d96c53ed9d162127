"""The items, in the order of `factory/items.luau`."""

from hopper.pixels import Pixels, grids, layered, outlined, sheet

RAW = """
    ........ ..jw.... ...oy... ...ih... ...w.... ........
    ..iih... .jwwji.. .ooxos.. .higGF.. ..wpv... ..wwwww.
    .iihhhg. .jwjjih. osooss.. ghGFFkk. ..ppvu.w .wjjjjjw
    ihhhhhg. hjjihhjw ssssr3oy gGFFkihk w.pvvu.v wwwwwwji
    ihhhhggg hiihgjwj rss32osr GFFkhGFk vupvvuvu jjjjjjih
    hhhhgggG ghhggiih rr3rrssr kFFkFFkk vuvvuuvu iiiiiih.
    .ggggGG. .gggghh. .qrrqrq. .kkkkkk. .uvuutu. ........
    ........ ........ ........ ........ ..uutt.. ........
"""
MADE = """
    ........ ...jj... .y.y.y.. ..ji.... ..yyyy..
    ..yyyyy. .jjwjji. 44444443 .ssssrr. .ywppvo.
    .yoooooy .jwiiii. 43kkk3y2 .sxsrrq. ywwwpvuo
    yyyyyyos jji..iih 43kGk332 .wwyyji. ypwwpvuo
    oooooosr jji..ihh 43kkk3y2 .wyooji. yppppvuo
    ssssssr. .iiiihh. 4y333332 .ssrrrq. yvvvvuud
    ........ .iihhhh. 32222222 .ssrrrq. .ouuuud.
    ........ ...hh... .y.y.y.. ..qqqq.. ..oodd..
"""


def items() -> Pixels:
    return sheet([outlined(layered(10, 10, (icon, 1, 1))) for icon in grids(RAW) + grids(MADE)], 11)
