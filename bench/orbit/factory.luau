--!strict
-- Replaces `main.luau` in a copy of `games/orbit`: 10,000 working machines, and over 100,000 moving items.
-- Every belt but the cables is one tile long, as in the game's rooms, which is the dearest case.

local items = require("factory/items")
local rooms = require("base/rooms")
local works = require("factory/works")

type State =
	{ factory: works.Factory, chests: { number }, sink: works.Tally, machines: number, items: number }

local LINES, CABLE_TICKS = 5000, 640
-- The lines carry most of the items, and the rest crowd these loops.
local LOOPS, LOOP_TILES, LOOP_ITEMS = 250, 40, 50
local WARM_UP_TICKS, CENSUS_TICKS = 1000, 600

local function chain(factory: works.Factory, from: number, tiles: number): number
	for _ = 1, tiles do
		local belt = works.add_belt(factory, rooms.BELT_TICKS)
		works.link(factory, from, { belt })
		from = belt
	end
	return from
end

local function add_line(state: State, grid: number)
	local factory = state.factory
	local drill, cable = works.add_machine(factory, "drill", grid), works.add_belt(factory, CABLE_TICKS)
	local smelter, chest = works.add_machine(factory, "smelter", grid), works.add_chest(factory)
	works.set_product(factory, drill, items.NUMBERS.iron_ore, state.sink)
	works.link(factory, drill, { cable })
	works.link(factory, chain(factory, cable, 3), { smelter })
	works.link(factory, chain(factory, smelter, 5), { chest })
	table.insert(state.chests, chest)
	-- A spare ore keeps it from resting between two that arrive.
	works.put(factory, smelter, items.NUMBERS.iron_ore, 1)
end

local function take_census(state: State)
	local census = works.census(state.factory)
	state.machines, state.items = census.working, census.on_belts
end

local game = {}

function game.start(state: State)
	canvas.set {}
	local factory = works.new()
	state.factory, state.chests, state.sink = factory, {}, works.tally()
	local grid = works.add_grid(factory)
	works.add_power(factory, grid, 10 * LINES, 10 * LINES)

	local mouths, loads = {}, table.create(LOOPS, 0)
	for i = 1, LOOPS do
		mouths[i] = works.add_belt(factory, rooms.BELT_TICKS)
		works.link(factory, chain(factory, mouths[i], LOOP_TILES - 1), { mouths[i] })
	end
	for tick = 1, WARM_UP_TICKS do
		-- Lines and loops start at different times, as a player's would.
		for _ = 1, math.min(112, LINES - #state.chests) do
			add_line(state, grid)
		end
		for i, mouth in mouths do
			if
				tick > i % 24
				and loads[i] < LOOP_ITEMS
				and works.put(factory, mouth, items.NUMBERS.gear, 1)
			then
				loads[i] += 1
			end
		end
		works.tick(factory)
	end
	take_census(state)
end

function game.tick(state: State)
	works.tick(state.factory)
	-- One chest in each tick is emptied, so that none ever fills.
	works.empty(state.factory, state.chests[time.tick % LINES + 1], state.sink)
	if (time.tick + 1) % CENSUS_TICKS == 0 then
		take_census(state)
	end
end

return game
