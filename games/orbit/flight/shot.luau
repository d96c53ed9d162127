--!strict
-- The camera in flight. Its zoom and its bend follow from one number, the rise, which means the same on both
-- sides of the crossing.

local crossing = require("./crossing")
local ease = require("ease")
local galaxy = require("cosmos/galaxy")
local ship = require("./ship")
local types = require("types")

local EDGE_M = crossing.HEIGHT_M
local HALF_CANVAS_M = 270 / 16 / 2
local UP = vector.create(0, 1)

local shot = {}

local function half_view_m(rise_m: number): number
	local low_m = math.min(rise_m, EDGE_M)
	return HALF_CANVAS_M + 0.7 * low_m + 0.018 * low_m ^ 2 + 130 * (1 - math.exp((low_m - rise_m) / 48))
end

-- How far the view looks down from the ship, to keep the ground in it.
local function lead_m(rise_m: number): number
	return 0.6 * (half_view_m(rise_m) - HALF_CANVAS_M) * ease.step(rise_m, 420, 200)
end

function shot.show(state: types.State, subject: Position)
	local view = state.shot
	camera.zoom = HALF_CANVAS_M / half_view_m(view.rise_m)
	camera.roll_deg = view.roll_deg
	if state.planet then
		camera.bend = ease.step(view.rise_m, -4, EDGE_M - 6) * ease.step(view.rise_m, 0, 6)
	end
	camera.track { at = subject + view.lead }
end

function shot.fit_ship(state: types.State)
	ship.resize(state.ship, (half_view_m(state.shot.rise_m) / HALF_CANVAS_M) ^ 0.62)
end

function shot.follow_ship(state: types.State, dt: number)
	local view, craft = state.shot, state.ship
	local at, up, roll_rate = craft.body.position, UP, 2.5
	if state.planet then
		view.rise_m = math.max(EDGE_M * (at.y - craft.floor_y) / (EDGE_M - craft.floor_y), 0)
		-- The smoothed floor lags on a slope, but the view must be flat by touchdown.
		view.rise_m = math.min(view.rise_m, 3 * (at.y - craft.rest_y))
	else
		local planet = galaxy.nearest_planet(state.systems[1], at)
		view.rise_m, up = galaxy.height_over(planet, at), vector.normalize(at - planet.at)
		roll_rate = 1.6 * ease.step(view.rise_m, 260, EDGE_M)
	end
	local upright_deg = math.deg(math.atan2(-up.x, up.y))
	view.roll_deg += ease.wrapped(upright_deg - view.roll_deg, 360) * ease.share(roll_rate, dt)
	view.lead =
		vector.lerp(view.lead, -up * lead_m(view.rise_m), ease.share(if state.planet then 7 else 3.5, dt))
	shot.fit_ship(state)
	shot.show(state, at)
end

-- Draws back from a place on the ground, as if the ship were rising from it.
function shot.draw_back(state: types.State, from: Position, rise_m: number, dt: number)
	local view = state.shot
	view.rise_m = rise_m
	view.lead = vector.lerp(view.lead, UP * (3 - 0.4 * rise_m * ease.step(rise_m, 10, 70)), ease.share(3, dt))
	shot.show(state, from)
end

return shot
