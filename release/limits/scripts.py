"""The section "Scripts"."""

from functools import partial
from pathlib import Path

from limits.case import MIB, Case, Cases, Files, edge, padded, past
from limits.formats import dot
from limits.luau import FLAT, HERO, REACHED, RUN, costs, counted, game, holds, ranged, sized

STATS = f"{RUN} --stats stats.json"
SHADER = "fn paint(point: Point, material: Paint) -> Paint { return material; }"
NESTED = "local own = {} for _ = 2, %d do own = { own } end"
WAITS: Files = {"waits.luau": "return { call = function() end }"}


def stats_hold(text: str, folder: Path, _: str) -> bool:
    return text in (folder / "stats.json").read_text(encoding="utf-8")


def stats_lack(text: str, folder: Path, output: str) -> bool:
    return not stats_hold(text, folder, output)


def blueprints(depth: int) -> Files:
    chain = {f"b{own}.luau": f'return {{ blueprint = "b{own + 1}" }}' for own in range(depth)}
    return {**chain, f"b{depth}.luau": "return {}", **game(start='world.spawn { blueprint = "b0" }')}


def children(depth: int) -> Files:
    return game(
        start=f"local own = {{}} for _ = 1, {depth} do own = {{ children = {{ own }} }} end world.spawn(own)"
    )


def steps() -> Cases:
    row, stopped = "Steps in one call", "too many steps"
    turns = f'for _ = 1, 199e6 + time.tick * 2e6 do end print("{REACHED}")'
    yield Case(row, "a hook", game(tick=turns), RUN, 1, f"{REACHED}.*{stopped}")
    yield past(row, "loading", {"main.luau": "while true do end"}, RUN, stopped)
    yield past(
        row, "in pcall", game(tick="while true do pcall(function() while true do end end) end"), RUN, stopped
    )

    row = "Steps that an engine"
    yield costs(row, "most", 40, 'input.held("jump")')
    yield costs(row, "spawn", 650, "world.spawn {}")
    yield costs(row, "print", 500, 'print(string.rep("x", 100))')

    row, given = (
        "Further steps for entity",
        'state.hero, state.hat = world.spawn { model = "hero.glb" }, world.spawn {}',
    )
    yield costs(row, "attach", 2_000, "state.hat:attach { to = state.hero }", given, HERO)
    yield costs(row, "a bone", 2_000, 'animation.bone_position(state.hero, "head")', given, HERO)
    yield costs(row, "a ragdoll", 100_000, "animation.set_ragdoll(state.hero, n % 2 == 1)", given, HERO)

    row = "Further steps for a cast"
    cast = "physics.raycast { from = position(0, 5, 0), direction = V(1, 0, 0), max_distance_m = 100 }"
    yield costs(row, "a cast", 2_300, cast, FLAT)
    crowd = 'for _ = 1, 20 do world.spawn { shape = "box" } end'
    yield costs(row, "an overlap", 1_300, "physics.overlap { at = O }", crowd)


def memory() -> Cases:
    row = "Heap"
    keep = "for n = 1, %d do kept[n] = buffer.create(2 ^ 26) end for _ = 1, 5000 do end"
    yield Case(row, "1.9 GiB", game(start="local kept = {} " + keep % 31), RUN)
    yield past(row, "2.1 GiB", game(start="local kept = {} " + keep % 33), RUN, "out of memory")
    yield past(
        row,
        "a gibibyte at a time",
        game(start="local kept = {} for n = 1, 99 do kept[n] = buffer.create(2 ^ 30) end"),
        RUN,
        "out of memory",
    )

    row, save = "Nesting of state and", f"{RUN} --save save.karst"
    yield from edge(row, "state", 1_000, lambda n: game(start=NESTED % n + " state.own = own"), save)
    yield from edge(
        row, "data", 1_000, lambda n: game(start=NESTED % n + " world.spawn { data = own }"), save
    )
    yield past(row, "a million", game(start=NESTED % 10**6 + " state.own = own"), save, "1000")

    row = "Nesting of state in"
    for depth, check in ((100, stats_lack), (101, stats_hold), (1_000, stats_hold)):
        script = game(start=NESTED % (depth - 1) + " state.own = own")
        yield Case(row, f"{depth} deep", script, STATS, check=partial(check, "(too deep)"))
    row = "Values of shared"
    shared = "state.all = table.create(990, table.create(1000, 1))"
    yield Case(row, "990,000", game(start=shared), STATS, check=partial(stats_lack, "(shared)"))
    doubled = "local own = {} for _ = 1, 60 do own = { own, own } end state.own = own"
    yield Case(row, "2 to the 60", game(start=doubled), STATS, check=partial(stats_hold, "(shared)"))


def names() -> Cases:
    for what, use in {
        "a tag": "world.spawn { tags = name }",
        "a layer": 'world.spawn { shape = "box", layer = name }',
        "an event": "events.emit(name, 1)",
        "a cooldown": "timer.cooldown { name = name, ticks = 1 }",
        "a group": "sound.set_volume(name, 1)",
        "a module": "world.spawn { behaviour = name }",
        "a label": "app.save { label = name }",
    }.items():
        modules = {f"{'n' * size}.luau": "return {}" for size in (200, 201)}
        yield sized("The name of a tag", what, 200, f'local name = string.rep("n", n) {use}', files=modules)


def cases() -> Cases:
    yield from edge("Script file", "bytes", 16 * MIB, lambda n: {"main.luau": padded("return {}", n)}, RUN)
    yield from steps()
    yield from memory()
    yield from names()

    row, shaded = "Surface shaders", 'world.spawn { shape = "box", shader = `{n}.wgsl` }'
    yield counted(row, "count", 1_000, shaded, files={f"{n}.wgsl": SHADER for n in range(1, 1_002)})
    yield sized(
        row, "bytes", MIB, shaded, files=lambda: {f"{n}.wgsl": padded(SHADER, n) for n in (MIB, MIB + 1)}
    )
    yield counted(
        "Different pairs",
        "count",
        4_096,
        'world.spawn { shape = "box", material = { roughness = n / 5000 } }',
    )
    dots = {f"{n}.png": dot(n) for n in range(1, 130)}
    yield counted("Decal images", "count", 128, "world.spawn { decal = { image = `{n}.png` } }", files=dots)
    burst = "particles.emit { at = O, life_s = 10, count = if n > 500 then 1 else 1000 }"
    yield counted("Particles alive", "count", 500, burst, says="500000")

    row = "Blueprints made"
    yield from edge(row, "blueprints", 32, blueprints, RUN, "made from itself")
    yield from edge(row, "children", 32, children, RUN, "its own children")
    yield past(
        row,
        "a cycle",
        game(start="local own = {} own.children = { own } world.spawn(own)"),
        RUN,
        "its own children",
    )

    for what, use in {
        "a timer": 'timer.every { ticks = x, call = "waits.call" }',
        "a cooldown": 'timer.cooldown { name = "a", ticks = x }',
        "a tween": "tween.start { target = box(), to = { scale = V(2, 2, 2) }, ticks = x, loops = true }",
        "a step": "sequence.start({ { wait_ticks = x } }, { loops = true })",
    }.items():
        yield ranged("ticks of a timer", what, 0, 1e12, use, files=WAITS)
    yield ranged("time.scale", "range", 0.01, 4, "time.scale = x box() walker()")

    lines = "for n = 1, 500000 do gizmo.line { from = O, to = position(n, 1, 1) } end"
    yield holds("Gizmos", "500,000 a tick", "test.step(2)", game(tick=lines, draw=lines))
