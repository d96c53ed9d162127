--!strict
-- Running, hopping and swimming. The hero walks up one block by themselves, and can never jump two.

local turning = require("../insects/turning")
local types = require("../types")

local RUN_SPEED, CARRY_SPEED, SWIM_SPEED, JUMP_SPEED = 5.4, 4.6, 3, 4
-- The speed at which the clip's feet keep pace with the ground, and the times at which they land.
local CLIP_SPEED, FOOTFALLS_S = 4.3, { 0.02, 0.32 }

local legs = {}

local function pose_arms(state: types.State)
	for _, bone in { "upper_arm.L", "upper_arm.R" } do
		if state.carried then
			animation.play(state.hero, { clip = "carry", bone = bone, fade_s = 0.1 })
		else
			animation.stop(state.hero, { clip = "carry" })
		end
	end
end

function legs.spawn(at: Position, yaw_deg: number): Entity
	return world.spawn {
		name = "hero",
		tags = "hero",
		at = at,
		rotation = rotation { yaw_deg = yaw_deg },
		model = "assets/models/child.glb",
		scale = 0.75,
		character = { height_m = 1.9, radius_m = 0.4, step_m = 1.4, acceleration = 45, air_control = 0.6 },
	}
end

function legs.rest(state: types.State)
	if state.phase == "playing" then
		animation.play(state.hero, { clip = "idle" })
	end
end

function legs.tick(state: types.State)
	local hero = state.hero
	local heading = camera.heading(input.axis("right"), input.axis("forward"))
	local speed = if hero.swimming then SWIM_SPEED elseif state.carried then CARRY_SPEED else RUN_SPEED
	local pace = vector.magnitude(heading) * speed
	hero:walk(heading * speed)
	turning.toward(hero, heading, 0.25)
	if input.pressed("jump") then
		hero:jump(JUMP_SPEED)
	end

	if hero.swimming then
		animation.play(hero, { clip = "swim" })
	elseif not hero.on_ground and math.abs(hero.velocity.y) > 2.5 then
		animation.play(hero, { clip = "fall" })
	elseif pace > 0.3 then
		animation.play(hero, { clip = "run", speed = pace / CLIP_SPEED })
		state.has_walked = true
	else
		animation.play(hero, { clip = "idle" })
	end
	pose_arms(state)
	for _, time_s in FOOTFALLS_S do
		if animation.passed(hero, "run", time_s) then
			sound.play { file = "assets/sounds/step.wav", pitch = 0.85 + 0.3 * math.random(), volume = 0.7 }
		end
	end
end

return legs
