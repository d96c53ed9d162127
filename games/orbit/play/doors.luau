--!strict
-- Going in and out of workshops and the ship.

local hero = require("./hero")
local interior = require("base/interior")
local items = require("factory/items")
local must = require("must")
local notice = require("./notice")
local ship = require("flight/ship")
local sites = require("base/sites")
local types = require("types")

local REACH_M = 2.2

local doors = {}

function doors.workshop_near(state: types.State, planet: Planet, body: Entity): types.Site?
	for _, site in sites.on(state, planet) do
		if site.room and body.position:distance(sites.corner(site) + sites.DOOR) < REACH_M then
			return site
		end
	end
	return nil
end

function doors.is_at_ship(state: types.State, body: Entity): boolean
	return body.position:distance(state.ship.body.position) < REACH_M + 1
end

function doors.enter(state: types.State, workshop: types.Site)
	hero.appear(state, must(workshop.room).space, interior.DOOR, true)
	state.workshop = workshop
	state.hum = sound.play { file = "assets/hum.wav", loops = true, volume = 0 }
	sound.play { file = "assets/door.wav" }
end

function doors.leave(state: types.State, planet: Planet, workshop: types.Site)
	hero.appear(state, planet.id, sites.corner(workshop) + sites.DOOR, false)
	sound.stop(must(state.hum), 0.2)
	sound.play { file = "assets/door.wav" }
	state.workshop, state.hum = nil, nil
end

-- The ship leaves home only with a full tank, so that the first voyage has a launch to spare.
function doors.board(state: types.State, planet: Planet)
	local poured = math.min(state.pack[items.NUMBERS.fuel], ship.TANK - state.ship.fuel)
	state.pack[items.NUMBERS.fuel] -= poured
	state.ship.fuel += poured
	local needs = if planet.id == state.home.planet.id then ship.TANK else ship.LAUNCH_FUEL
	if state.ship.fuel < needs then
		notice.refuse(state, `The ship needs {needs - state.ship.fuel} more fuel`)
		return
	end
	hero.vanish(state)
	state.shot.lead = camera.position - state.ship.body.position
	sound.play { file = "assets/door.wav" }
end

function doors.disembark(state: types.State, planet: Planet)
	hero.appear(state, planet.id, state.ship.body.position + vector.create(1.2, -ship.HALF_HEIGHT_M), false)
	camera.zoom, camera.bend, camera.roll_deg = 1, 0, 0
	state.shot = { rise_m = 0, lead = vector.zero, roll_deg = 0 }
	sound.play { file = "assets/door.wav" }
end

return doors
