--!strict
-- Steers the frog through the same actions as a player, and keeps them as the lines of an input file.

local types = require("types")

type State = types.State

local bot = { lines = {} :: { string } }

local held: { [string]: number } = {}

function bot.hold(action: string, value: number)
	if (held[action] or 0) ~= value then
		held[action] = value
		test.hold(action, value)
		table.insert(bot.lines, `{time.tick} {action} {value}`)
	end
end

function bot.wait_for_scene(name: string)
	test.step_until(function()
		return scene.current == name and not scene.changing
	end)
end

-- Goes straight to a level, and to a place in it.
function bot.enter(state: State, name: string, at: Position?): Entity
	test.step()
	state.checkpoint = at
	scene.load(name)
	test.step(3)
	return state.frog
end

function bot.named(name: string): Entity
	return world.find({ name = name })[1]
end

local function expect_unhurt(state: State)
	assert(state.phase ~= "hurt", `the frog was hurt at {state.frog.position} in {scene.current}`)
end

-- Heads for `x` in one tick, letting go early enough to stop there.
local function steer(state: State, x: number)
	local frog = state.frog
	expect_unhurt(state)
	local gap_m = x - frog.position.x - frog.velocity.x * 0.06
	bot.hold("right", if math.abs(gap_m) < 0.15 then 0 else math.sign(gap_m))
	test.step()
end

local function steer_until(state: State, target: () -> number, is_done: () -> boolean)
	for _ = 1, 900 do
		steer(state, target())
		if is_done() or state.phase == "home" then
			return
		end
	end
	error(`the frog is stuck at {state.frog.position} in {scene.current}`)
end

function bot.wait(state: State, is_done: () -> boolean)
	bot.hold("right", 0)
	test.step_until(function()
		expect_unhurt(state)
		return is_done()
	end, 900)
end

function bot.run(state: State, x: number)
	steer_until(state, function()
		return x
	end, function()
		return math.abs(state.frog.position.x - x) < 0.3 and state.frog.on_ground
	end)
end

-- Whether the frog, left to fall, would pass the target's height before it got there.
local function falls_short(frog: Entity, target: Position): boolean
	local gap = target - frog.position
	return gap.y > 0 or math.abs(gap.x) > 7 * math.sqrt(-2 * gap.y / 40) + 0.3
end

local function leap(state: State, target: () -> Position, has_arrived: () -> boolean)
	local frog, jumps = state.frog, 1
	bot.hold("jump", 1)
	steer_until(state, function()
		return target().x
	end, function()
		if not frog.on_ground and frog.velocity.y < 0 and held.jump == 1 then
			bot.hold("jump", 0)
		elseif jumps == 1 and held.jump == 0 and falls_short(frog, target()) then
			jumps = 2
			bot.hold("jump", 1)
		end
		return has_arrived()
	end)
	bot.hold("jump", 0)
end

function bot.hop(state: State, x: number, y: number)
	leap(state, function()
		return position(x, y)
	end, function()
		return state.frog.on_ground
	end)
end

function bot.board(state: State, platform: Entity)
	leap(state, function()
		return platform.position
	end, function()
		return state.frog.on_ground
	end)
end

-- Jumps on the nearest beetle.
function bot.stomp(state: State)
	local frog = state.frog
	local beetle = world.find({ tag = "beetle", near = frog.position })[1]
	local function at(): Position
		return beetle.position
	end
	steer_until(state, function()
		return at().x
	end, function()
		return math.abs(at().x - frog.position.x) < 3.2
	end)
	leap(state, at, function()
		return animation.time_s(beetle, "flat") ~= nil
	end)
end

-- Jumps on the nearest spring, and rides it to `x`.
function bot.bounce(state: State, x: number)
	local frog = state.frog
	local spring = world.find({ tag = "spring", near = frog.position })[1]
	leap(state, function()
		return spring.position + vector.create(0, 0.6)
	end, function()
		return frog.velocity.y > 20
	end)
	bot.wait(state, function()
		return frog.velocity.y < 16
	end)
	bot.run(state, x)
end

function bot.climb(state: State, y: number)
	bot.hold("forward", 1)
	bot.wait(state, function()
		return state.frog.position.y > y - 0.02
	end)
	bot.hold("forward", 0)
end

return bot
