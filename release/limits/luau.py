"""Cases that are scripts. Most are tests of an empty game, since a test can run ticks between its lines."""

from collections.abc import Callable
from dataclasses import replace

from limits.case import ROOT, Case, Files

RUN = "run . --headless --ticks 3"
DRAW = "run . --headless --ticks 2 --screenshot out.png --size 64x64"
TEST = "test ."
EMPTY: Files = {"main.luau": "return {}"}
HERO: Files = {"hero.glb": ROOT / "games/playground/assets/hero.glb"}
REACHED = "the limit is reached"
FLAT = 'terrain.generate { preset = "flat" }'

HELPERS = """
local V, O = vector.create, position(0, 0, 0)
local function spawn(defaults, options)
	for key, value in options or {} do defaults[key] = value end
	return world.spawn(defaults)
end
local function box(options)
	return spawn({ shape = "box", at = position(0, 2, 0), body = "dynamic" }, options)
end
local function walker(options) return spawn({ at = position(0, 0.1, 0), character = true }, options) end
local function refused(fragment, call, ...)
	local worked, fault = pcall(call, ...)
	assert(not worked, `{(...)} was not refused`)
	assert(string.find(tostring(fault), fragment), `{(...)} was refused with: {fault}`)
end
local function assert_finite()
	local function sum(own) return own.x + own.y + own.z end
	local total = sum(camera.position) + sum(camera.forward)
	for _, own in world.find {} do
		total += sum(own.position) + sum(own.velocity) + sum(own.rotation * V(1, 1, 1))
	end
	assert(total - total == 0, "a position, a velocity or a rotation is not finite")
end
"""


def game(**hooks: str) -> dict[str, str]:
    bodies = "".join(f"function game.{name}(state)\n{body}\nend\n" for name, body in hooks.items())
    return {"main.luau": f"{HELPERS}local game = {{}}\n{bodies}return game\n"}


def tests(**bodies: str) -> Files:
    own = "".join(f"function tests.{name}(state)\n{body}\nend\n" for name, body in bodies.items())
    return {**EMPTY, "tests/case.luau": f"{HELPERS}local tests = {{}}\n{own}return tests\n"}


def lazily(script: Files, files: Files | Callable[[], Files] | None) -> Callable[[], Files]:
    return lambda: {**script, **(files() if callable(files) else files or {})}


def holds(row: str, name: str, body: str, files: Files | Callable[[], Files] | None = None) -> Case:
    """The script's own assertions pass."""
    return Case(row, name, lazily(tests(case=body), files), TEST, says="1 passed")


def counted(
    row: str,
    what: str,
    limit: int,
    add: str,
    given: str = "",
    files: Files | Callable[[], Files] | None = None,
    says: str = "",
    per_tick: int = 100_000,
) -> Case:
    """`add` works for each `n` up to the limit, and the game runs. One more ends the run."""
    body = f"""{given}
        local function add(n) {add} end
        for n = 1, {limit} do add(n) if n % {per_tick} == 0 then test.step() end end
        test.step()
        print("{REACHED}")
        add({limit} + 1)"""
    return Case(row, what, lazily(tests(case=body), files), TEST, 1, rf"{REACHED}.*{says or limit}\b")


def sized(
    row: str,
    what: str,
    limit: int,
    use: str,
    given: str = "",
    files: Files | Callable[[], Files] | None = None,
    says: str = "",
) -> Case:
    """`use` works with `n` at the limit, and the game runs. With one more it ends the run."""
    body = f"""{given}
        local function use(n) {use} end
        use({limit})
        test.step(3)
        print("{REACHED}")
        use({limit} + 1)"""
    return Case(row, what, lazily(tests(case=body), files), TEST, 1, rf"{REACHED}.*{says or limit}\b")


def ranged(
    row: str, what: str, least: float, most: float, use: str, given: str = FLAT, files: Files | None = None
) -> Case:
    """`use` is tried with `x` at each end, in a game that then runs, and is refused just outside."""
    start = f"{given}\nlocal function use(x) {use} end\n"
    # A thousandth, since a vector has single precision.
    below, above = least - (abs(least) or 1) / 1000, most + (abs(most) or 1) / 1000
    script = tests(
        least=f"{start}use({least!r}) test.step(20) assert_finite()",
        most=f"{start}use({most!r}) test.step(20) assert_finite()",
        outside=f"""{start}
            for _, x in {{ {below!r}, {above!r} }} do refused("range", use, x) end
            for _, x in {{ 0 / 0, math.huge, -math.huge }} do refused("", use, x) end
            test.step() assert_finite()""",
    )
    return Case(row, what, lazily(script, files), TEST, says="3 passed")


def drawn(
    row: str | tuple[str, ...], name: str, script: Files, files: Callable[[], Files] | None = None
) -> Case:
    return Case(row, name, lazily(script, files), DRAW, check=lambda folder, _: (folder / "out.png").exists())


def refusing(case: Case, says: str) -> Case:
    return replace(case, status=1, says=says, check=None)


def costs(row: str, what: str, steps: int, call: str, given: str = "", files: Files | None = None) -> Case:
    """The watchdog lets through about as many calls as the steps that are left would pay for, and no more."""
    # Filling a buffer is the quickest way to spend the rest: a step for each 32 bytes.
    fills = 6_000
    left = 200_000_000 - fills * (1 << 15)
    # The loop, the arguments and the results cost something too.
    fewer, more = int(left / (1.3 * steps + 50)), int(1.1 * left / steps) + 1
    tick = f"""
        local waste = buffer.create(2 ^ 20)
        for _ = 1, {fills} do buffer.fill(waste, 0, 0) end
        for n = 1, if time.tick == 0 then {fewer} else {more} do {call} end
        print("{REACHED}")"""
    script = game(start=given, tick=tick)
    return Case(row, what, lazily(script, files), RUN, 1, f"{REACHED}.*too many steps")
