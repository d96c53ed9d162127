--!strict
-- Plays by actions alone, and keeps them as the lines of an input file.

local ease = require("ease")
local ground = require("cosmos/ground")
local items = require("factory/items")
local must = require("must")
local outside = require("play/outside")
local types = require("types")

type State = types.State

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
	bot.ticks += test.step_until(is_met, 12000)
end

function bot.press(action: string)
	bot.hold(action, 1)
	bot.step(2)
	bot.hold(action, 0)
	bot.step(6)
end

function bot.point(at: Position)
	local half = (camera.view.to - camera.view.from) / 2
	local offset = rotation { roll_deg = -camera.roll_deg } * (at - camera.position)
	-- 256ths are exact in the file and in a float.
	bot.hold("pointer_x", math.round(256 * offset.x / half.x) / 256)
	bot.hold("pointer_y", math.round(256 * offset.y / half.y) / 256)
	bot.step(1)
end

function bot.click(x: number, y: number)
	bot.point(position(x, y))
	bot.press("work")
end

function bot.build(slot: number, x: number, y: number)
	bot.press(`slot_{slot}`)
	bot.click(x, y)
end

function bot.lay_belts(from_x: number, to_x: number, y: number)
	bot.press("slot_1")
	bot.point(position(from_x + 0.5, y + 0.5))
	bot.hold("work", 1)
	bot.step(2)
	bot.point(position(to_x + 0.5, y + 0.5))
	bot.step(to_x - from_x + 2)
	bot.hold("work", 0)
	bot.press("cancel")
end

-- Walks to the nearest copy of `x`, and returns that.
function bot.go(state: State, x: number): number
	local body, planet = must(state.hero), must(state.planet)
	x = body.position.x + ease.wrapped(x - body.position.x, planet.around_m)
	for _ = 1, 3000 do
		local way = math.sign(x - body.position.x)
		if math.abs(x - body.position.x) < 0.4 then
			break
		end
		bot.hold("right", way)
		bot.hold(
			"jump",
			if ground.top(math.floor(body.position.x + way))
					> body.position.y + (if body.on_ground then 1.2 else 0)
				then 1
				else 0
		)
		bot.step(1)
	end
	bot.hold("right", 0)
	bot.hold("jump", 0)
	bot.step(50)
	return x
end

-- Digs the nearest tiles of an item, except those that bear the hero. Returns whether there were enough in
-- reach.
function bot.dig(state: State, name: string, count: number): boolean
	local body, item = must(state.hero), items.NUMBERS[name]
	while state.pack[item] < count do
		local feet, best, best_m = body.position, nil :: Position?, 6
		local box = {
			layer = "ground",
			x = math.floor(feet.x) - 6,
			y = math.floor(feet.y) - 6,
			columns = 13,
			rows = 10,
		}
		for _, tile in tiles.find(box) do
			local is_wanted = (ground.ore(tile.x, tile.y) or items.NUMBERS.stone) == item
			local is_buried = tile.y < ground.natural_y(tile.x) - 2 or name ~= "stone"
			if
				is_wanted
				and is_buried
				and math.abs(tile.at.x - feet.x) > 1.2
				and feet:distance(tile.at) < best_m
			then
				best, best_m = tile.at, feet:distance(tile.at)
			end
		end
		if not best then
			return false
		end
		bot.point(best)
		bot.hold("work", 1)
		bot.step((must(outside.dig_ticks(state, must(state.planet), body))))
		bot.hold("work", 0)
	end
	return true
end

return bot
