--!strict
-- A whole game for the bot, from the title to the beacon. `record.sh` turns it into `tests/win.txt`.

local bot = require("./bot")
local ground = require("cosmos/ground")
local pack = require("base/pack")
local types = require("types")

type State = types.State

-- From the landing place.
local WORKSHOP_X, DOOR_X, CRATE_X = 16.5, 16, 19
local ASSEMBLER_X, ASSEMBLER_Y = 11, 3
local GEARS, CIRCUITS, CORES = 2, 3, 4

local function go(state: State, offset: number): number
	return bot.go(state, state.home.x + offset)
end

local function build_outside(state: State, slot: number, offset: number)
	local x = go(state, offset + 3) - 3
	bot.build(slot, x, ground.top(math.floor(x)) + 0.5)
end

local function go_in(state: State)
	go(state, DOOR_X)
	bot.press("use")
	assert(state.workshop, "the door did not open")
end

-- From inside, by clicking on a red hatch.
local function collect(state: State, name: string, count: number)
	for _ = 1, 100 do
		bot.click(20.5, 8.5)
		if pack.count(state, name) >= count then
			return
		end
		bot.step(150)
	end
	error(`the workshop never made {count} {name}`)
end

local function assemble(state: State, slot: number, name: string, count: number)
	bot.point(position(ASSEMBLER_X, ASSEMBLER_Y))
	bot.press("turn")
	bot.press(`slot_{slot}`)
	bot.click(ASSEMBLER_X, ASSEMBLER_Y)
	collect(state, name, count)
end

local function start_by_hand(state: State)
	go(state, 3)
	assert(bot.dig(state, "iron_ore", 4))
	go(state, -3)
	assert(bot.dig(state, "stone", 16))
	build_outside(state, 1, WORKSHOP_X)
	go_in(state)
	bot.build(2, 5, 9)
	bot.click(5, 9)
	bot.step(340)
	bot.click(5, 9)
	bot.press("use")
end

local function automate(state: State)
	build_outside(state, 2, 8.5)
	go_in(state)
	bot.lay_belts(0, 3, 8)
	bot.lay_belts(6, 19, 8)
	bot.build(2, 5, 6)
	bot.lay_belts(0, 3, 5)
	bot.lay_belts(6, 19, 5)
	collect(state, "iron", 8)
	bot.press("use")
	build_outside(state, 2, 25.5)
	build_outside(state, 2, -9.5)
	go_in(state)
	collect(state, "copper", 7)
	collect(state, "iron", 9)
	bot.press("use")
	build_outside(state, 3, 22.5)
end

local function make_fuel(state: State)
	go_in(state)
	bot.build(3, ASSEMBLER_X, ASSEMBLER_Y)
	bot.press("slot_1")
	bot.lay_belts(0, 9, 3)
	bot.lay_belts(12, 19, 2)
	collect(state, "iron", 12)
	bot.click(ASSEMBLER_X, ASSEMBLER_Y)
	collect(state, "fuel", 12)
	bot.press("use")
	go(state, CRATE_X)
end

local function fly(state: State, slot: number)
	bot.go(state, state.ship.body.position.x)
	bot.press("use")
	assert(not state.hero, "the ship did not open")
	bot.hold("forward", 1)
	bot.wait(function()
		return not state.planet
	end)
	bot.hold("forward", 0)
	bot.press(`slot_{slot}`)
	bot.wait(function()
		return state.hero
	end)
end

local function fetch_crystal(state: State)
	fly(state, 2)
	for stop = 1, 20 do
		bot.go(state, state.ship.body.position.x + 9 * stop)
		if bot.dig(state, "crystal", 20) then
			break
		end
	end
	fly(state, 1)
end

local function light_beacon(state: State)
	go_in(state)
	collect(state, "iron", 40)
	assemble(state, GEARS, "gear", 20)
	collect(state, "iron", 12)
	assemble(state, CIRCUITS, "circuit", 10)
	assemble(state, CORES, "core", 10)
	collect(state, "iron", 50)
	bot.press("use")
	build_outside(state, 4, 30.5)
end

return function(state: State)
	bot.press("begin")
	bot.wait(function()
		return state.hero
	end)
	start_by_hand(state)
	automate(state)
	make_fuel(state)
	fetch_crystal(state)
	light_beacon(state)
	assert(state.phase == "ending", "the beacon was not built")
end
