--!strict
-- How the ship moves: over a planet, where up is +Y, and in open space. It has no physics body, since it is
-- drawn larger as the view draws back.

local crossing = require("./crossing")
local ease = require("ease")
local galaxy = require("cosmos/galaxy")
local ground = require("cosmos/ground")
local planets = require("cosmos/planets")
local types = require("types")

type Ship = types.Ship
type State = types.State

local HALF_HEIGHT_M = 2.2
local TURN_DEG_PER_S = 170
local NOZZLE = vector.create(0, -1.8)
local UP = vector.create(0, 1)

local ship = { TANK = 12, LAUNCH_FUEL = 4, HALF_HEIGHT_M = HALF_HEIGHT_M }

function ship.spawn(at: Position, heading_deg: number): Ship
	local body = world.spawn {
		name = "ship",
		sprite = "assets/ship.png",
		at = at,
		rotation = rotation { roll_deg = heading_deg },
		order = -2,
	}
	local flame = world.spawn {
		sprite = { image = "assets/flame.json", clip = "burn" },
		parent = body,
		pivot = vector.create(0.5, 1),
		order = -3,
		visible = false,
	}
	return {
		body = body,
		flame = flame,
		roar = sound.play { file = "assets/engine.wav", loops = true, volume = 0 },
		velocity = vector.zero,
		heading_deg = heading_deg,
		thrust = 0,
		fuel = 0,
		is_landed = false,
		owes_fuel = false,
		rest_y = 0,
		floor_y = 0,
	}
end

-- A child does not take its parent's scale, so the flame is fitted here too.
function ship.resize(craft: Ship, scale: number)
	craft.body.scale = vector.one * scale
	craft.flame.scale = vector.create(1, 0.2 + 0.8 * craft.thrust, 1) * scale
	craft.flame.offset, craft.flame.local_rotation = NOZZLE * scale, rotation {}
end

function ship.shut_down(craft: Ship)
	craft.thrust, craft.heading_deg, craft.flame.visible = 0, 0, false
	craft.body.rotation, craft.body.scale = rotation {}, vector.one
	sound.adjust(craft.roar, { volume = 0 })
end

-- Where the ship's middle is when it stands at `x`.
function ship.rest_y(x: number): number
	local column = math.floor(x)
	return math.max(ground.top(column - 1), ground.top(column), ground.top(column + 1)) + HALF_HEIGHT_M
end

function ship.drift_speed(height_m: number): number
	return 9 + 0.4 * height_m
end

-- In space the ship may go faster the further it is from everything, so any distance takes only seconds.
function ship.cruise_speed(state: State): number
	local at, system = state.ship.body.position, state.systems[1]
	local clearance_m = math.min(
		galaxy.height_over(galaxy.nearest_planet(system, at), at),
		system.at:distance(at) - galaxy.SUN_RADIUS_M
	)
	return 28 + 0.9 * math.max(clearance_m - crossing.HEIGHT_M, 0)
end

local function kick_up_dust(at: Position, count: number)
	for _, side in { -1, 1 } do
		particles.emit {
			at = at,
			count = count,
			velocity = vector.create(6 * side, 0.8),
			scatter_speed = 2,
			drag = 1.5,
			life_s = 1.3,
			size_m = 0.4,
			last_size_m = 1.6,
			opacity = 0.8,
			color = "#fffdf5",
		}
	end
end

-- Returns how hard the engine burns. With no thrust the ship sinks, and brakes by itself near the ground.
local function fly_over_planet(craft: Ship, thrust: number, steer: number, dt: number): number
	local at = craft.body.position
	local rest_y = ship.rest_y(at.x)
	local height_m = at.y - rest_y
	craft.floor_y = math.lerp(craft.floor_y, rest_y, if craft.is_landed then 1 else ease.share(2, dt))
	if craft.is_landed and thrust <= 0 then
		return 0
	end

	local climb = math.lerp(-2.5 - 0.5 * height_m, 7 + 0.36 * height_m, math.clamp(thrust, -0.2, 1))
	local wanted = vector.create(steer * ship.drift_speed(height_m), climb)
	craft.velocity = vector.lerp(craft.velocity, wanted, ease.share(2.6, dt))
	local to = at + craft.velocity * dt
	if ship.rest_y(to.x) > math.max(to.y, rest_y) then
		to, craft.velocity = position(at.x, to.y), craft.velocity * UP
	end
	craft.rest_y = ship.rest_y(to.x)
	craft.is_landed = to.y <= craft.rest_y
	if craft.is_landed then
		to, craft.velocity, craft.owes_fuel = position(to.x, craft.rest_y), vector.zero, true
		camera.shake { strength_m = 0.15 }
	end
	craft.body.position = to

	local lean_deg = -28 * steer * ease.step(height_m, 0, 6)
	craft.heading_deg += ease.wrapped(lean_deg - craft.heading_deg, 360) * ease.share(3, dt)
	local burn = math.max(thrust, 0.6 * ease.step(height_m, 30, 12))
	if height_m < 6 then
		kick_up_dust(position(to.x, rest_y - HALF_HEIGHT_M + 0.3), 0.5 * burn)
	end
	return burn
end

local function fly_in_space(state: State, thrust: number, steer: number, dt: number): number
	local craft, top_speed = state.ship, ship.cruise_speed(state)
	craft.heading_deg -= steer * TURN_DEG_PER_S * dt
	local wanted = rotation { roll_deg = craft.heading_deg } * UP * top_speed * math.max(thrust, 0)
	local velocity = vector.lerp(craft.velocity, wanted, ease.share(0.3 + 2.2 * math.abs(thrust), dt))
	craft.velocity = velocity * math.min(1, top_speed / math.max(vector.magnitude(velocity), 1))

	local to, sun = craft.body.position + craft.velocity * dt, state.systems[1].at
	if to:distance(sun) < galaxy.SUN_RADIUS_M + 30 then
		to = sun + vector.normalize(to - sun) * (galaxy.SUN_RADIUS_M + 30)
	end
	craft.body.position = to
	if time.tick % 15 == 0 then
		planets.keep_near(state, to)
	end
	return math.max(thrust, 0)
end

-- `thrust` and `steer` are from -1 to 1.
function ship.fly(state: State, thrust: number, steer: number, dt: number)
	local craft, planet = state.ship, state.planet
	local burn = if planet
		then fly_over_planet(craft, thrust, steer, dt)
		else fly_in_space(state, thrust, steer, dt)

	local at = craft.body.position
	if planet and at.y > crossing.HEIGHT_M then
		crossing.leave(state, planet)
		if craft.owes_fuel then
			craft.fuel, craft.owes_fuel = craft.fuel - ship.LAUNCH_FUEL, false
			state.launches += 1
		end
	elseif not planet then
		local nearest = galaxy.nearest_planet(state.systems[1], at)
		if galaxy.height_over(nearest, at) < crossing.HEIGHT_M - 0.1 then
			crossing.arrive(state, nearest)
		end
	end

	craft.thrust = math.lerp(craft.thrust, burn, ease.share(10, dt))
	craft.body.rotation = rotation { roll_deg = craft.heading_deg }
	craft.flame.visible = craft.thrust > 0.1
	sound.adjust(craft.roar, { volume = 0.7 * craft.thrust, pitch = 0.8 + 0.4 * craft.thrust })
end

return ship
