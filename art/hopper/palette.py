"""The foreground's colours, each named by the character that draws it in a grid."""

CLEAR = 0


def rgb(code: int, alpha: int = 255) -> int:
    return code << 8 | alpha


# Each ramp runs from a cool shadow to a warm light.
RAMPS = {
    "k": (0x2A1B3D,),
    "12345": (0x1E4A4F, 0x2C7A52, 0x52AB4A, 0x94D454, 0xD5F07A),
    "aAbBcde": (0x4A2A3E, 0x5E3541, 0x703F42, 0x864C42, 0x9F5E42, 0xC8864F, 0xEBB873),
    "qrsoyxw": (0x802449, 0xCC374B, 0xF46A55, 0xF9A047, 0xFFD95E, 0xFFF0C2, 0xFFFDF5),
    "FfGghij": (0x322D58, 0x3F3B6B, 0x4C4B7E, 0x5B5F92, 0x7782B0, 0x9BA9CC, 0xC6D4E6),
    "lmnz": (0x2B5FA8, 0x3F94D6, 0x6FD0EC, 0xC8F5F5),
    "tuv": (0x57307D, 0x8A4BB0, 0xC585E3),
    "UpPQ": (0xBE6FA6, 0xF59AB5, 0xFFC4BE, 0xFFDFC6),
}
INK = {".": CLEAR} | {
    name: rgb(code) for names, codes in RAMPS.items() for name, code in zip(names, codes, strict=True)
}


def ramp(names: str) -> list[int]:
    return [INK[name] for name in names]
