"""Platforms, the crate and the menus' panel."""

import numpy as np

from hopper.pixels import Pixels, grid, grids


def raft() -> Pixels:
    """Six logs seen end on, under a deck."""
    log = grid("""
        aaaaaaaa
        eeeeeeee
        dddddddc
        abbbbbba
        acdeedca
        acecceca
        .acddca.
        ..aaaa..
    """)
    picture = np.tile(log, (1, 6))
    end = grid(".\na\na")
    picture[:3, :1] = picture[:3, -1:] = end
    return picture


def beam() -> Pixels:
    left, middle, band, right = grids("""
        .kkkkkkk  kkkkkkkkkkkkkk  kkkk  kkkkkkk.
        kxyyyyok  eeeeeeeeeeeeee  jjih  kxyyyyok
        kyoooock  ddddddddeeeddd  ijhg  kyoooock
        kyoxoock  dcccdddddddddd  ihhg  kyooxock
        kyoocock  ddddddddccccdd  ihhg  kyooocck
        kyoooock  ccdddccccccccc  ijhg  kyoooock
        koccccck  bbbbbbbbbbbbbb  hggg  koccccck
        .kkkkkkk  kkkkkkkkkkkkkk  kkkk  kkkkkkk.
    """)
    return np.hstack([left, middle, band, middle, middle, band, middle, right])


def hub() -> Pixels:
    return grid("""
        ....kkkk....
        ..kkjjjikk..
        .kjjiiiiihk.
        .kjiggggihk.
        kjigxyyoghgk
        kjigyxoogigk
        kjigyoocgigk
        kiigooccgigk
        .kihgggghgk.
        .khhhiihggk.
        ..kkggggkk..
        ....kkkk....
    """)


def crumble() -> Pixels:
    return grid("""
        .aaaaaaaaa.aaaaaaaaaaa.aaaaaaaa.
        axxxxxxxxeaxxxxxxxxxxeaxxxxxxxea
        axeeeeeeedaxeeeeebeeedaxeeeeeeda
        aeeeeeeedaxeeeeebeeeeedaeeeeeeda
        aeebeeeedaeeeeeebdeeeedaeeebbdda
        addbbddddcaddddddbdddcaeddbdddca
        adddcbdddcaddddddddddcadddddddca
        acdddddcccbacddddddccbacddddccba
        .accccccbba.acccccccba.accccbba.
        ..abbbbaaa..abccccbba...abbbaa..
        ...aaaa......abbbaaa.....aaa....
        ..............aaa...............
    """)


def crate() -> Pixels:
    return grid("""
        aaaaaaaaaaaaaaaa
        ajieeeeeeeeeejia
        aihddddddddddiha
        aedbbbbbbbbbbdca
        aedbccBccBceddca
        aedbccBccBedcdca
        aedbccBccedcbdca
        aedbccBcedcbcdca
        aedbccBedcbccdca
        aedbccedcbBccdca
        aedbcedcbcBccdca
        aedbedcbccBccdca
        aedbdcbBccBccdca
        ajieeeeeeeeeejia
        aihcccccccccciha
        aaaaaaaaaaaaaaaa
    """)


def panel() -> Pixels:
    """Dark inside, for light text. Only the corners have detail, so the rest can stretch."""
    corner = grid("""
        ..kkkkkkkkkk
        .kxyyeeeeeee
        kxyyoddddddd
        kyyoocbbbbbb
        kyoockkkkkkk
        kedckFFFFFFF
        kedbkFffffff
        kedbkFffffff
        kedbkFffffff
        kedbkFffffff
        kedbkFffffff
        kedbkFffffff
    """)
    top = np.hstack([corner, corner[:, ::-1]])
    return np.vstack([top, top[::-1]])
