"""The section "GPU". It draws tiny pictures, which a software GPU can do."""

from limits import gltf
from limits.case import Case, Cases, Files
from limits.luau import DRAW, EMPTY, drawn, game, refusing

FULL = "need more than the 128 MiB"


def spawning(count: int, model: str = '"m.gltf"', more: str = "") -> Files:
    spawn = f"local own = world.spawn {{ model = {model}, at = position(0, 0, -9), solid = false }}"
    return game(start=f"for n = 1, {count} do {spawn} {more} end")


def many_materials() -> Files:
    models = (gltf.with_materials(60_000, own / 10).files(f"{own}.gltf") for own in range(1, 11))
    return {name: content for own in models for name, content in own.items()}


def cases() -> Cases:
    def parts() -> Files:
        return gltf.Gltf().copies(1 << 16).files()

    yield refusing(drawn("Instances:", "33 of 65,536 parts", spawning(33), parts), FULL)
    yield refusing(drawn("Instances drawn", "26 of 65,536 parts", spawning(26), parts), FULL)
    row = "Skins and morph"
    yield drawn(row, "122 MiB", spawning(1), lambda: gltf.with_targets(2_000, 1_000, 2).files())
    yield refusing(
        drawn(row, "129 MiB", spawning(1), lambda: gltf.with_targets(2_000, 1_050, 2).files()), FULL
    )

    def skinned() -> Files:
        return gltf.with_skin(65_536).files()

    play = 'animation.play(own, { clip = "clip 1" })'
    yield drawn("Poses of all", "126 MiB", spawning(42, more=play), skinned)
    yield refusing(drawn("Poses of all", "129 MiB", spawning(43, more=play), skinned), FULL)
    yield refusing(drawn("Materials of all", "600,000", spawning(10, "`{n}.gltf`"), many_materials), FULL)
    yield Case("render.shadow_size", "the largest setting", EMPTY, f"{DRAW} --set render.shadow_size=8192")
    crowd = """
        world.spawn { shape = "box", at = position(0, 0, -9) }
        for n = 1, 500 do
            world.spawn { at = position(n % 9, 2, -9), light = { casts_shadow = true }, probe = {} }
        end"""
    small = {"karst.toml": "[render]\nprobe_size = 32\nshadow_size = 256\nprobes = 2\n"}
    yield drawn(("Lights with shadows", "Reflection probes"), "500 of each", {**game(start=crowd), **small})
