--!strict
-- Plays by actions alone, and keeps them as the lines of an input file.

local actions = require("hero/actions")
local types = require("types")

type State = types.State

local LEVEL = vector.create(1, 0, 1)

local held: { [string]: number } = {}

local bot = { lines = {} :: { string }, ticks = 0 }

function bot.hold(action: string, value: number)
	if (held[action] or 0) ~= value then
		held[action] = value
		test.hold(action, value)
		table.insert(bot.lines, `{bot.ticks} {action} {value}`)
	end
end

function bot.step(ticks: number)
	test.step(ticks)
	bot.ticks += ticks
end

function bot.wait(is_met: () -> any)
	bot.ticks += test.step_until(is_met, 3000)
end

function bot.press(action: string, value: number?)
	bot.hold(action, value or 1)
	bot.step(1)
	bot.hold(action, 0)
	bot.step(9)
end

-- Turns the view a little toward `way`, and returns the degrees that are left.
local function steer(way: vector): number
	local yaw_deg = rotation({ toward = way * LEVEL }).yaw_deg
	local off_deg = (yaw_deg - rotation({ toward = camera.heading(0, 1) }).yaw_deg + 180) % 360 - 180
	if math.abs(off_deg) > 2 then
		bot.hold("look_yaw", (held.look_yaw or 0) + math.clamp(math.round(off_deg), -9, 9))
	end
	return math.abs(off_deg)
end

-- In a straight line, whatever is in the way.
function bot.walk(state: State, to: Position, within_m: number)
	for _ = 1, 900 do
		local way = (to - state.hero.position) * LEVEL
		if vector.magnitude(way) < within_m then
			return
		end
		local is_close = vector.magnitude(way) < within_m + 0.5 and within_m < 0.5
		bot.hold("forward", if steer(way) > 30 then 0 elseif is_close then 0.375 else 1)
		bot.hold("jump", if state.hero.swimming and bot.ticks % 30 < 15 then 1 else 0)
		bot.step(1)
	end
	error(`the hero is stuck at {state.hero.position}, on the way to {to}`)
end

function bot.stop()
	bot.hold("forward", 0)
	bot.hold("jump", 0)
	bot.step(12)
end

function bot.go(state: State, to: Position)
	for _, step in nav.path({ from = state.hero.position, to = to, radius_m = 0.45, drop_m = 4 }).steps do
		bot.walk(state, step.at, 0.6)
	end
	bot.walk(state, to, 0.15)
	bot.stop()
end

function bot.face(state: State, at: Position)
	while steer(at - state.hero.position) > 2 do
		bot.step(1)
	end
	-- The hero faces the way that they walk, however slowly.
	bot.hold("forward", 1 / 32)
	bot.step(14)
	bot.stop()
end

-- Presses the one button, which must be offering something like `prompt`.
function bot.use(state: State, prompt: string)
	local offer = actions.offer(state)
	assert(offer and offer.prompt:find(prompt), `"{prompt}" is not on offer at {state.hero.position}`)
	bot.press("use")
end

-- Hears a conversation out, and makes these choices in turn.
function bot.converse(choices: { string })
	local left = table.clone(choices)
	bot.wait(function()
		return dialogue.line
	end)
	while dialogue.line do
		local line, number = dialogue.line, 1
		if #line.choices > 0 then
			local wanted = table.remove(left, 1)
			local found = table.find(line.choices, wanted or "")
			assert(found, `"{wanted}" is not a choice after "{line.text}"`)
			number = found :: number
		end
		bot.step(40)
		bot.press("dialogue", number)
	end
end

function bot.talk(state: State, prompt: string, choices: { string })
	bot.use(state, prompt)
	bot.converse(choices)
end

return bot
