"""The section "Terrain"."""

from limits.case import MIB, Case, Cases, Files, Sparse, edge, option, padded, past
from limits.formats import TRIANGLE_OBJ, png, tiff
from limits.luau import EMPTY, FLAT, RUN, costs, counted, game, holds, ranged, sized

ROCK: Files = {"rock.obj": TRIANGLE_OBJ}
PLACE = 'terrain.place { model = "rock.obj", at = position(n % 30 + 1, 0, 5) }'
IMPORT = "world import {} . --metres-per-sample 1 --metres-per-value 1"
ON_RECIPE = game(
    start="""terrain.generate { recipe = "land.toml" }
        local height_m = terrain.height(3, 4)
        assert(math.abs(height_m) <= 1e5, height_m)
        walker { at = position(3, height_m + 1, 4) }""",
    tick="assert_finite()",
)


def recipe(steps: str) -> Files:
    return {**ON_RECIPE, "land.toml": f"[steps]\n{steps}\n"}


def summed(steps: list[str]) -> Files:
    """The steps, one more for each hundred of them, and `height`."""
    names = [f"s{own}" for own in range(len(steps))]
    sums = {f"sum{own}": names[own : own + 100] for own in range(0, len(names), 100)}
    lines = [f"{name} = {step}" for name, step in zip(names, steps)]
    lines += [f"{name} = {{ add = {own} }}" for name, own in sums.items()]
    return recipe("\n".join([*lines, f"height = {{ add = {list(sums)} }}"]))


def noise(octaves: int) -> str:
    return f'{{ noise = "perlin", wavelength_m = 50, octaves = {octaves} }}'


def chain(length: int) -> Files:
    """Each step comes before the one that it needs, so the reader has to follow the whole chain."""
    links = "".join(f's{own} = {{ abs = "s{own - 1}" }}\n' for own in range(length - 1, 1, -1))
    return recipe(f'height = {{ abs = "s{length - 1}" }}\n{links}s1 = {noise(1)}')


def field(row: str, what: str, step: str, good: list[object], bad: list[object]) -> Cases:
    for values, status in ((good, 0), (bad, 1)):
        for value in values:
            files = recipe(f"base = {noise(1)}\nheight = {{ {step}, {what} = {value} }}")
            name = f"{step.split()[0]} with {what} {len(value) if isinstance(value, list) else value}"
            yield Case(row, name, files, RUN, status, rf"land\.toml:\d.*{what}" if status else "")


def recipes() -> Cases:
    yield from edge(
        "Recipe file",
        "bytes",
        MIB,
        lambda n: {**ON_RECIPE, "land.toml": padded("[steps]\nheight = 0\n", n)},
        RUN,
    )
    row = "Steps in a recipe"
    # Twenty sums and `height` are steps too.
    yield from edge(row, "steps", 2_000, lambda n: summed([noise(1)] * (n - 21)), RUN)
    yield from edge(row, "a chain", 200, chain, RUN)
    row = "Work for each"
    yield Case(row, "octaves, near the limit", summed([noise(16)] * 311), RUN)
    yield past(row, "octaves", summed([noise(16)] * 313), RUN, "too much work")
    cuts = "".join(
        f'g{own + 1} = {{ gullies = "g{own}", wavelength_m = 99, depth_m = 9 }}\n' for own in range(99)
    )
    yield past(
        row, "gullies in gullies", recipe(f'g0 = {noise(1)}\n{cuts}height = "g99"'), RUN, "too much work"
    )

    two, most, one, over = ([[own, own % 2] for own in range(count)] for count in (2, 64, 1, 65))
    perlin, gullies = 'noise = "perlin"', 'gullies = "base"'
    yield from field("Points of a curve", "points", 'curve = "base"', [two, most], [one, over])
    yield from field("Points of a curve", "octaves", f"{perlin}, wavelength_m = 9", [1, 16], [0, 17])
    yield from field(
        "wavelength_m", "wavelength_m", f"{perlin}, octaves = 16", [0.01, 1e9], [0.0099, 1.001e9, "nan"]
    )
    yield from field("wavelength_m", "wavelength_m", f"{gullies}, depth_m = 9", [1, 1e6], [0.999, 1.001e6])
    yield from field(
        "A noise's", "amplitude", f"{perlin}, wavelength_m = 9", [-1e6, 1e6], [-1.001e6, 1.001e6]
    )
    yield from field("A noise's", "depth_m", f"{gullies}, wavelength_m = 9", [0, 1e4], [-0.001, 10_001])


def raw(width: int, height: int) -> Files:
    return {**EMPTY, "land.r16": Sparse(2 * width * height)}


def heightmaps() -> Cases:
    row, command = "Height of the ground", IMPORT.format("land.r16")
    yield Case(row, "an import, at the limit", raw(2, 2), f"{command} --base-m 100000")
    yield past(row, "an import", raw(2, 2), f"{command} --base-m 100001", "100000|100,000")

    row = "Side of an imported"
    for width, height, status in (
        (2, 2, 0),
        (262_144, 2, 0),
        (2, 262_144, 0),
        (1, 2, 1),
        (262_145, 2, 1),
        (2, 262_145, 1),
    ):
        files: Files = {**EMPTY, "land.png": png(width, height)}
        yield Case(row, f"{width} by {height}", files, IMPORT.format("land.png"), status, "262144" * status)
    command = "world import land.r16 . --metres-per-value 1 --metres-per-sample {}"
    yield from option(row, raw(2, 2), command, ["0.001"], ["0.00099"], "metres-per-sample")

    # 17,737 squared, at two bytes each, is just over 600 MiB.
    row, side = "An interlaced PNG", 17_737
    yield past(
        row,
        "a PNG",
        lambda: {**EMPTY, "land.png": png(side, side, 1, 16, True)},
        IMPORT.format("land.png"),
        "interlaced",
    )
    command = IMPORT.format("land.tif")
    yield Case(row, "a small TIFF", {**EMPTY, "land.tif": tiff(64, 64, (16, 16))}, command)
    yield past(row, "a strip", lambda: {**EMPTY, "land.tif": tiff(side, side)}, command, "600 MiB|limit")
    # Each tile is within the limit, but a row of them is 8 GiB.
    yield past(
        row,
        "a row of tiles",
        lambda: {**EMPTY, "land.tif": tiff(262_144, 16_384, (16_384, 16_384))},
        command,
        "600 MiB|limit",
    )
    yield past(
        row,
        "an .hgt",
        {**EMPTY, "land.hgt": Sparse(2 * 8_869**2)},
        IMPORT.format("land.hgt"),
        "limit|150|large",
    )

    for out, limit in (("out.r16", 8_193), ("out.glb", 2_049)):
        command = f"world export flat --out {out} --region 0,0,{limit - 1},"
        yield Case("Samples in an export", f"{out}, at the limit", {}, f"{command}{limit - 1}")
        yield past("Samples in an export", out, {}, f"{command}{limit}", "too many")


def cave(hole_m: int) -> str:
    """A floor under the ground, and a body dropped on it so far from a hole."""
    return f"""{FLAT}
        terrain.cut_hole {{ at = position({hole_m}, 0, 0), radius_m = 3 }}
        world.spawn {{ shape = "box", at = position(0, -10, 0), size_m = V(2000, 1, 20) }}
        local body, hero = box {{ at = position(0, -8, 5) }}, walker {{ at = position(0, -9, 0) }}
        test.step(60)
    """


def cases() -> Cases:
    yield holds(
        "Height of the ground",
        "brushes",
        FLAT
        + """
        for _ = 1, 3 do
            terrain.raise { at = O, radius_m = 4, height_m = 1e5 }
            terrain.dig { at = position(50, 0, 0), radius_m = 4, depth_m = 1e5 }
        end
        test.expect(terrain.height(0, 0), 1e5, 1) test.expect(terrain.height(50, 0), -1e5, 1)""",
    )
    yield Case("Height of the ground", "a recipe", recipe("height = { gradient = [1e5, 1e5] }"), RUN)
    for brush, more in (
        ("dig", "depth_m = 5"),
        ("smooth", ""),
        ("paint", 'ground = "sand"'),
        ("cut_hole", ""),
    ):
        yield sized(
            "A brush's radius_m", brush, 512, f"terrain.{brush} {{ at = O, radius_m = n, {more} }}", FLAT
        )

    row = "Steps of the watchdog"
    yield costs(row, "a brush", 10 * 36**2, "terrain.dig { at = O, radius_m = 20, depth_m = 0.01 }", FLAT)
    yield costs(
        row,
        "place",
        5_000,
        'terrain.place { model = "rock.obj", at = position(n, 0, 5), solid = false }',
        FLAT,
        ROCK,
    )
    yield counted("Placed scenery", "in a chunk", 1_000, PLACE, FLAT, ROCK)
    rocks = {f"{n}.obj": TRIANGLE_OBJ for n in range(1, 258)}
    yield counted(
        "Placed scenery",
        "models",
        256,
        "terrain.place { model = `{n}.obj`, at = position(n, 0, 0) }",
        FLAT,
        rocks,
    )
    use = 'terrain.place { model = "rock.obj", at = O, scale = x } box()'
    yield ranged("A placed model's", "scale", 0.001, 1_000, use, files=ROCK)

    walk = "for _ = 1, 300 do hero:walk(V(-100, 0, 0)) test.step() end assert(hero.position.x < -400)"
    yield holds(
        "A cave",
        "near a hole",
        f"{cave(60)} assert(body.position.y < -5) {walk} assert(hero.position.y < -5)",
    )
    yield holds(
        "A cave", "far from one", f"{cave(160)} assert(body.position.y > -1 and hero.position.y > -1)"
    )
    yield from recipes()
    yield from heightmaps()
