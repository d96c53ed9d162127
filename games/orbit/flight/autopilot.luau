--!strict
-- Flies a course with the same two controls that the player has.

local crossing = require("./crossing")
local ease = require("ease")
local galaxy = require("cosmos/galaxy")
local ship = require("./ship")
local types = require("types")

type Course = types.Course
type State = types.State

local UP = vector.create(0, 1)
local BERTH_M = 130

local autopilot = {}

local function bearing_deg(way: vector): number
	return math.deg(math.atan2(-way.x, way.y))
end

-- A planet's map starts at the top of its disc, and runs clockwise.
local function spot_deg(course: Course): number
	return -360 * course.x / course.planet.around_m
end

function autopilot.place(course: Course, height_m: number): Position
	local radius_m = course.planet.radius_m + height_m
	return course.planet.at + rotation { roll_deg = spot_deg(course) } * UP * radius_m
end

-- To the first landing place at home, and elsewhere to the nearer side.
function autopilot.course_to(state: State, planet: Planet): Course
	if planet.id == state.home.planet.id then
		return state.home
	end
	local from = if state.planet then state.planet.at else state.ship.body.position
	local x = -bearing_deg(from - planet.at) / 360 * planet.around_m
	return { planet = planet, x = math.floor(x % planet.around_m) + 0.5 }
end

-- Turns a way aside, so that it passes a circle by.
local function round(way_deg: number, offset: vector, radius_m: number, within_m: number): number
	local distance_m = vector.magnitude(offset)
	local half_deg = math.deg(math.asin(math.min(radius_m / distance_m, 1)))
	half_deg += 60 * ease.step(distance_m, radius_m, radius_m - BERTH_M / 2)
	local off_deg = ease.wrapped(way_deg - bearing_deg(offset), 360)
	if distance_m > within_m or math.abs(off_deg) > half_deg then
		return way_deg
	end
	return bearing_deg(offset) + (if off_deg < 0 then -half_deg else half_deg)
end

local function cruise(state: State, course: Course): (number, number)
	local at, target, system = state.ship.body.position, course.planet, state.systems[1]
	-- It circles the planet until the landing place is below.
	local here_deg = bearing_deg(at - target.at)
	local to_go_deg = ease.wrapped(spot_deg(course) - here_deg, 360)
	local radius_m = target.radius_m + 30 + 130 * ease.step(math.abs(to_go_deg), 8, 40)
	local way = target.at
		+ rotation { roll_deg = here_deg + math.clamp(to_go_deg, -40, 40) } * UP * radius_m
		- at

	local distance_m = vector.magnitude(way)
	local way_deg = round(bearing_deg(way), system.at - at, galaxy.SUN_RADIUS_M + BERTH_M, distance_m)
	for _, planet in system.planets do
		if planet.id ~= target.id then
			way_deg = round(way_deg, planet.at - at, planet.radius_m + BERTH_M, distance_m)
		end
	end
	local turn_deg = ease.wrapped(way_deg - state.ship.heading_deg, 360)
	return ease.step(math.abs(turn_deg), 100, 30), math.clamp(-turn_deg / 20, -1, 1)
end

local function descend(craft: types.Ship, course: Course): (number, number)
	local at = craft.body.position
	local to_go_m, height_m = ease.wrapped(course.x - at.x, course.planet.around_m), at.y - craft.rest_y
	local steer = math.clamp((1.8 * to_go_m - 0.6 * craft.velocity.x) / ship.drift_speed(height_m), -1, 1)
	-- It keeps its height until it is nearly over the place.
	local safe_m = math.min(2 * math.abs(to_go_m) - 0.4, 20, crossing.HEIGHT_M - 15 - craft.rest_y)
	return math.clamp((safe_m - height_m) / 3 + 0.4, 0, 1) * ease.step(safe_m, 0, 0.5), steer
end

-- Returns the thrust and the steering.
function autopilot.controls(state: State, course: Course): (number, number)
	if not state.planet then
		return cruise(state, course)
	elseif state.planet.id == course.planet.id then
		return descend(state.ship, course)
	end
	return 1, 0
end

return autopilot
