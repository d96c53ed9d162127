"""Every case, by the section of `docs/limits.md` that it tries."""

from collections.abc import Callable

from limits import blocks, flat, gpu, levels, models, network, program, screen, scripts, terrain, world
from limits.case import Case, Cases

SECTIONS: dict[str, Callable[[], Cases]] = {
    "Scripts": scripts.cases,
    "World": world.cases,
    "Terrain": terrain.cases,
    "Physics": world.physics,
    "UI and sound": screen.cases,
    "Saves, tests and the debugger": program.saves,
    "The editor": program.scenes,
    "Multiplayer": network.cases,
    "Input files": program.inputs,
    "Settings and options": program.settings,
    "GPU": gpu.cases,
    "2D, spaces and planets": flat.cases,
    "Blocks, paths and stories": blocks.cases,
    "Models": models.cases,
    "Levels and bakes": levels.cases,
}


def cases() -> list[tuple[str, Case]]:
    return [(section, case) for section, make in SECTIONS.items() for case in make()]
