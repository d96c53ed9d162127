--!strict
-- Takes the ship between a planet's space and open space. At this height the planet is bent into the very
-- disc that space shows, so the ship and the camera are mapped across and the picture does not change.

local galaxy = require("cosmos/galaxy")
local ground = require("cosmos/ground")
local planets = require("cosmos/planets")
local types = require("types")

local crossing = { HEIGHT_M = 60 }

-- A metre along the flat map is longer than a metre at the height of the crossing.
local function stretch(planet: Planet): vector
	return vector.create(1 + crossing.HEIGHT_M / planet.radius_m, 1, 1)
end

function crossing.leave(state: types.State, planet: Planet)
	local craft, shot, disc = state.ship, state.shot, galaxy.disc(planet)
	local at, eye = craft.body.position, craft.body.position + shot.lead
	local up = ring.rotation(disc, at)
	craft.body:teleport { space = "main", at = ring.bend(disc, at) }
	craft.velocity = up * (craft.velocity * stretch(planet))
	craft.heading_deg += up.roll_deg
	shot.lead = ring.bend(disc, eye) - craft.body.position
	shot.roll_deg += ring.rotation(disc, eye).roll_deg
	state.planet, camera.space = nil, "main"
end

function crossing.arrive(state: types.State, planet: Planet)
	planets.load(state, planet)
	local craft, shot, disc = state.ship, state.shot, galaxy.disc(planet)
	local at, eye = ring.unbend(disc, craft.body.position), ring.unbend(disc, craft.body.position + shot.lead)
	eye = position(eye.x + math.round((at.x - eye.x) / planet.around_m) * planet.around_m, eye.y)
	local up = ring.rotation(disc, at)
	spaces.within(planet.id, function()
		-- The camera goes first, since entities are kept within half a lap of it.
		camera.set { at = eye }
		craft.rest_y = ground.natural_y(at.x)
		craft.floor_y = craft.rest_y
	end)
	craft.body:teleport { space = planet.id, at = at }
	craft.velocity = (up:inverse() * craft.velocity) / stretch(planet)
	craft.heading_deg -= up.roll_deg
	shot.lead = eye - at
	shot.roll_deg -= ring.rotation(disc, eye).roll_deg
	state.planet, camera.space = planet, planet.id
end

return crossing
