--!strict
-- Short cuts to the middle of a game.

local doors = require("play/doors")
local must = require("must")
local rooms = require("base/rooms")
local ship = require("flight/ship")
local sites = require("base/sites")
local types = require("types")

type State = types.State

local scenes = {}

function scenes.wait_for_landing(state: State)
	test.step_until(function()
		return state.hero ~= nil
	end, 4000)
end

function scenes.land(state: State)
	test.press("begin")
	scenes.wait_for_landing(state)
	test.step(5)
end

-- A drill, a cable, belts and a smelter, which fill the crate with iron.
function scenes.ironworks(state: State): types.Site
	local planet, x = state.home.planet, state.ship.body.position.x
	for item in state.pack do
		state.pack[item] = 50
	end
	local workshop = sites.build(state, planet, "workshop", sites.spot("workshop", x + 16))
	sites.build(state, planet, "drill", sites.spot("drill", x + 8))
	local room = must(workshop.room)
	rooms.build(state, room, "smelter", 4, 8, 0)
	for column = 0, 19 do
		if not rooms.at(room, column, 8) then
			rooms.build(state, room, "belt", column, 8, 0)
		end
	end
	return workshop
end

function scenes.board(state: State)
	state.ship.fuel = ship.TANK
	doors.board(state, must(state.planet))
end

function scenes.reach_space(state: State)
	scenes.board(state)
	test.hold("forward", 1)
	test.step_until(function()
		return state.planet == nil
	end)
	test.hold("forward", 0)
end

return scenes
