"""Colours by their hexadecimal names."""

from arrays import Floats, floats


def srgb(name: str) -> Floats:
    """As a picture holds it."""
    return floats(list(bytes.fromhex(name.removeprefix("#")))) / 255


def linear(name: str) -> Floats:
    """As a model holds it."""
    return srgb(name) ** 2.2
