--!strict
-- Walking, swimming and using things, in the first person.

local types = require("./types")

-- In metres a second.
local WALK_SPEED, RUN_SPEED, SWIM_SPEED, JUMP_SPEED = 3.6, 6, 2.4, 4.2
local STRIDE_M, REACH_M = 1.9, 2.8
local LEVEL = vector.create(1, 0, 1)

local hero = {}

function hero.spawn(state: types.State)
	local start = state.castle:nodes({ role = "spawn" })[1]
	state.hero = world.spawn {
		name = "hero",
		at = start.position,
		character = { height_m = 1.8, radius_m = 0.3, acceleration = 40, air_control = 0.4 },
	}
	camera.follow(state.hero, { distance_m = 0 })
	camera.set { yaw_deg = start.yaw_deg, pitch_deg = 10, fov_deg = 65 }
end

local function make_noise(state: types.State, dt: number)
	local body = state.hero
	if body.swimming and not state.was_swimming then
		sound.play { file = "assets/splash.wav" }
	end
	state.was_swimming = body.swimming
	if body.on_ground then
		state.stride_m += vector.magnitude(body.velocity * LEVEL) * dt
	end
	if state.stride_m > STRIDE_M then
		state.stride_m = 0
		sound.play { file = "assets/step.wav", volume = 0.5, pitch = 1.1 + 0.3 * math.random() }
	end
end

-- The nearest usable thing that is roughly ahead.
local function find_target(body: Entity): Entity?
	local chest = body.position + vector.create(0, 1.1, 0)
	for _, thing in world.find { tag = "usable", near = chest, within_m = REACH_M } do
		if vector.dot(thing.position - chest, camera.heading(0, 1)) > 0 then
			return thing
		end
	end
	return nil
end

function hero.control(state: types.State, dt: number)
	local body = state.hero
	local speed = if body.swimming then SWIM_SPEED elseif input.held("run") then RUN_SPEED else WALK_SPEED
	body:walk(camera.heading(input.axis("right"), input.axis("forward")) * speed)
	if input.pressed("jump") then
		body:jump(JUMP_SPEED)
	end
	make_noise(state, dt)

	state.target = find_target(body)
	if state.target and input.pressed("use") then
		events.emit("used", nil, state.target)
	end
end

return hero
