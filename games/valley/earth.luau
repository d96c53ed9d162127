--!strict
-- Digging and piling. The engine keeps the ground's new shape, however far away the hero goes.

local ground = require("./ground")
local types = require("./types")

local SOIL = "#8a7460"
local ROLL_STEP_M = 0.1

local earth = {}

earth.RADIUS_M = 2.2

local function square(x: number, z: number): string
	return string.format("%d,%d", math.round(x), math.round(z))
end

function earth.is_bare(state: types.State, place: Position): boolean
	return state.bare[square(place.x, place.z)] == true
end

local function strip(state: types.State, at: Position)
	local radius_m = earth.RADIUS_M
	terrain.paint { at = at, radius_m = radius_m + 0.6, ground = "sand", color = SOIL, hardness = 0.6 }
	terrain.clear_plants { at = at, radius_m = radius_m }
	for x = math.ceil(at.x - radius_m), at.x + radius_m do
		for z = math.ceil(at.z - radius_m), at.z + radius_m do
			if position(x, at.y, z):distance(at) < radius_m then
				state.bare[square(x, z)] = true
			end
		end
	end
end

-- Raises the ground, or lowers it if `rise_m` is negative, and leaves it bare.
function earth.shift(state: types.State, at: Position, rise_m: number)
	if rise_m < 0 then
		terrain.dig { at = at, radius_m = earth.RADIUS_M, depth_m = -rise_m }
	else
		terrain.raise { at = at, radius_m = earth.RADIUS_M, height_m = rise_m }
	end
	strip(state, at)
end

-- The lowest ground on a circle, or at its centre.
function earth.lowest_round(centre: Position, radius_m: number): Position
	local lowest = ground.under(centre)
	for yaw_deg = 0, 315, 45 do
		local place = ground.under(centre + rotation { yaw_deg = yaw_deg } * vector.create(radius_m, 0, 0))
		if place.y < lowest.y then
			lowest = place
		end
	end
	return lowest
end

-- Where a thing comes to rest: it rolls down bare soil, and grass stops it.
function earth.roll(state: types.State, from: Position): Position
	local here = ground.under(from)
	while earth.is_bare(state, here) do
		local below = earth.lowest_round(here, ROLL_STEP_M)
		if here.y - below.y < 0.1 * ROLL_STEP_M then
			break
		end
		here = below
	end
	return here
end

return earth
