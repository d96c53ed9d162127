--!strict
-- The goals, which teach the game one at a time. In a hint, `[action]` is shown as that action's key.

local items = require("./factory/items")
local pack = require("./base/pack")
local ship = require("./flight/ship")
local types = require("./types")
local works = require("./factory/works")

type State = types.State

export type Goal = {
	text: string,
	hint: string,
	-- It is met when `count` reaches `needs`, which is 1 if left out.
	count: (State) -> number,
	needs: number?,
	-- What an arrow points to: an ore's outcrop, "workshop" or "ship".
	points_to: string?,
	-- Meeting it passes over any earlier goals, for a player who goes their own way.
	is_milestone: boolean?,
}

local function dug(name: string): (State) -> number
	return function(state)
		return state.dug[items.NUMBERS[name]] + state.factory.made[items.NUMBERS[name]]
	end
end

local function made(name: string): (State) -> number
	return function(state)
		return state.factory.made[items.NUMBERS[name]]
	end
end

local function when(is_met: (State) -> any): (State) -> number
	return function(state)
		return if is_met(state) then 1 else 0
	end
end

local function built(kind: string, product: string?): (State) -> number
	return when(function(state)
		for _, base in state.bases do
			for _, site in base.sites do
				local recipe = site.node and works.recipe(state.factory, site.node)
				if
					site.kind == kind and (not product or recipe and recipe.makes == items.NUMBERS[product])
				then
					return true
				end
				local pieces: { types.Piece } = if site.room then site.room.pieces else {}
				for _, piece in pieces do
					if piece.kind == kind then
						return true
					end
				end
			end
		end
		return false
	end)
end

local function is_in_a_crate(state: State): boolean
	for _, base in state.bases do
		for _, site in base.sites do
			if
				site.room
				and works.count(state.factory, site.room.depot, works.tally())[items.NUMBERS.iron] > 0
			then
				return true
			end
		end
	end
	return false
end

local function is_on_foot_on(kind: string): (State) -> number
	return when(function(state)
		return state.hero and state.planet and state.planet.kind == kind
	end)
end

local LIST: { Goal } = {
	{
		text = "Dig stone",
		hint = "[work] and hold on the ground. [right]: walk. [jump]: fly.",
		count = dug("stone"),
		needs = 12,
	},
	{
		text = "Dig iron ore",
		hint = "It is the pale ore under the arrow.",
		count = dug("iron_ore"),
		needs = 4,
		points_to = "iron_ore",
	},
	{
		text = "Build a workshop",
		hint = "Press [slot_1], then [work] on clear ground.",
		count = built("workshop"),
	},
	{
		text = "Build a smelter inside",
		hint = "[use] at the door. Then [slot_2], and [work] near the top green hatch.",
		count = built("smelter"),
		points_to = "workshop",
	},
	{
		text = "Smelt iron",
		hint = "[work] on the smelter to load it, and again to take the iron.",
		count = function(state)
			return pack.count(state, "iron")
		end,
		needs = 4,
		points_to = "workshop",
	},
	{
		text = "Build a drill over iron",
		hint = "[use] goes outside. The drill is [slot_2].",
		count = built("drill", "iron_ore"),
		is_milestone = true,
		points_to = "iron_ore",
	},
	{
		text = "Automate iron",
		hint = "Inside, drag belts: green hatch > smelter > red hatch.",
		count = when(is_in_a_crate),
		points_to = "workshop",
	},
	{
		text = "Build a drill over copper",
		hint = "What leaves by a red hatch is in the crate outside. Walk past to take it.",
		count = built("drill", "copper_ore"),
		points_to = "copper_ore",
	},
	{
		text = "Smelt copper",
		hint = "Give it a smelter and belts of its own.",
		count = made("copper"),
		needs = 7,
		points_to = "workshop",
	},
	{
		text = "Build a solar panel",
		hint = "Machines slow down when power is short.",
		count = built("solar"),
	},
	{
		text = "Build an assembler",
		hint = "It goes in the workshop. Set it to make fuel.",
		count = built("assembler"),
		is_milestone = true,
	},
	{
		text = "Make fuel",
		hint = "It takes coal and iron, by belt or by hand.",
		count = made("fuel"),
		needs = ship.TANK,
		points_to = "coal",
	},
	{
		text = "Take off",
		hint = "Carry the fuel to the ship, press [use], and hold [forward].",
		count = function(state)
			return state.launches
		end,
		is_milestone = true,
		points_to = "ship",
	},
	{
		text = "Land on an ice planet",
		hint = "Pick it from the list. When near, [work] on it to say where.",
		count = is_on_foot_on("ice"),
	},
	{
		text = "Dig crystal",
		hint = "It is violet, and lies just under the snow.",
		count = dug("crystal"),
		needs = 20,
	},
	{
		text = "Fly home",
		hint = "Your factory has been busy.",
		count = when(function(state)
			return state.hero and state.planet and state.planet.id == state.home.planet.id
				or made("core")(state) > 0
		end),
		points_to = "ship",
	},
	{
		text = "Make cores",
		hint = "Circuits first, then cores. [turn] on an assembler changes its recipe.",
		count = made("core"),
		is_milestone = true,
		needs = 10,
	},
	{
		text = "Build the beacon",
		hint = "It needs gears and iron too. Outside, press [slot_4].",
		count = built("beacon"),
		is_milestone = true,
	},
}

local goals = { LIST = LIST }

function goals.tick(state: State)
	for number = #LIST, state.goal, -1 do
		local goal = LIST[number]
		if (number == state.goal or goal.is_milestone) and goal.count(state) >= (goal.needs or 1) then
			state.goal = number + 1
			sound.play { file = "assets/goal.wav" }
			return
		end
	end
end

return goals
