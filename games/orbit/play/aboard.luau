--!strict
-- At the controls: flying by hand, or choosing where the autopilot is to land.

local autopilot = require("flight/autopilot")
local doors = require("./doors")
local galaxy = require("cosmos/galaxy")
local hands = require("./hands")
local must = require("must")
local ship = require("flight/ship")
local shot = require("flight/shot")
local types = require("types")

type State = types.State

local MOST_DESTINATIONS = 7

local aboard = {}

-- The planets of this star, and then one of each neighbour's.
function aboard.destinations(state: State): { Planet }
	local found = table.clone(state.systems[1].planets)
	for i = 2, #state.systems do
		table.insert(found, state.systems[i].planets[1])
	end
	return table.move(found, 1, math.min(#found, MOST_DESTINATIONS), 1, {})
end

-- The landing place that the cursor is over, from open space.
function aboard.aimed_course(state: State): types.Course?
	local at = state.cursor.at
	local planet = galaxy.nearest_planet(state.systems[1], at)
	if state.planet or not state.loaded[planet.id] or galaxy.height_over(planet, at) > 40 then
		return nil
	end
	return { planet = planet, x = ring.unbend(galaxy.disc(planet), at).x }
end

local function choose_course(state: State)
	local destinations, course, present = aboard.destinations(state), state.ship.course, 0
	for i, planet in destinations do
		present = if course and course.planet.id == planet.id then i else present
	end
	local slot = hands.pick(present, #destinations)
	local aimed = if input.pressed("work") then aboard.aimed_course(state) else nil
	if aimed then
		state.ship.course = aimed
	elseif slot then
		state.ship.course = if slot > 0 then autopilot.course_to(state, destinations[slot]) else nil
	else
		return
	end
	sound.play { file = "assets/click.wav" }
end

function aboard.tick(state: State, dt: number)
	local craft = state.ship
	local thrust = if input.held("jump") then 1 else input.axis("forward")
	local steer = input.axis("right")
	-- The first landing is left to the autopilot, since the first goals are there.
	if craft.fuel > 0 or state.launches > 0 then
		hands.aim(state.cursor, craft.body.position, dt)
		choose_course(state)
		if input.pressed("forward") or input.pressed("jump") or math.abs(steer) > 0.5 then
			craft.course = nil
		end
	end
	if craft.course then
		thrust, steer = autopilot.controls(state, craft.course)
	end

	local was_landed = craft.is_landed
	ship.fly(state, thrust, steer, dt)
	shot.follow_ship(state, dt)
	if craft.is_landed and (not was_landed or input.pressed("use")) then
		craft.course = nil
		ship.shut_down(craft)
		doors.disembark(state, must(state.planet))
	end
end

return aboard
