--!strict
-- The astronaut, who has one body for planets and another for rooms.

local ground = require("cosmos/ground")
local types = require("types")

local WALK_SPEED, JUMP_SPEED = 7, 11
local JET_SPEED, JET_PUSH = 7, 45

local hero = {}

function hero.vanish(state: types.State)
	if state.hero then
		state.hero:despawn()
	end
	state.hero, state.tool, state.digging, state.choosing, state.cursor.offset = nil, nil, nil, nil, nil
end

function hero.appear(state: types.State, space: string, at: Position, is_top_down: boolean)
	hero.vanish(state)
	camera.space = space
	spaces.within(space, function()
		local body = world.spawn {
			name = "hero",
			sprite = { image = "assets/astronaut.json", clip = "idle" },
			at = at,
			order = if is_top_down then 15 else 0,
			character = if is_top_down
				then { top_down = true, width_m = 0.6, height_m = 0.5 }
				else {
					width_m = 0.7,
					height_m = 1.45,
					step_m = 1.05,
					acceleration = 70,
					max_fall_speed = 22,
				},
		}
		state.hero = body
		if not is_top_down then
			camera.follow(body, { offset = vector.create(0, 1.5), smoothing_s = 0.15, cuts = false })
		end
	end)
end

function hero.walk_outside(body: Entity, planet: Planet, dt: number)
	local right = input.axis("right")
	local is_wading = ground.is_water(math.floor(body.position.x), math.floor(body.position.y + 0.5))
	local is_rising = input.held("jump") or input.held("forward")
	local is_jetting = is_rising and not body.on_ground
	body:walk(vector.create(right * WALK_SPEED * (if is_wading then 0.6 else 1), 0))
	if is_rising and body.on_ground then
		body:jump(JUMP_SPEED)
	elseif is_jetting and body.velocity.y < JET_SPEED then
		-- The pack has no limit, so no pit is a trap.
		body.velocity += vector.create(0, (planet.gravity + JET_PUSH) * dt)
	end
	if is_jetting then
		particles.emit {
			at = body.position + vector.create(if body.flip_x then 0.35 else -0.35, 0.2),
			count = 0.5,
			velocity = vector.create(0, -3),
			scatter_speed = 1,
			life_s = 0.4,
			size_m = 0.25,
			last_size_m = 0.05,
			color = "#fff0c2",
		}
	end
	body.flip_x = if right == 0 then body.flip_x else right < 0
	local clip = if is_jetting
		then "fly"
		elseif not body.on_ground then "fall"
		elseif right ~= 0 then "run"
		else "idle"
	animation.play(body, { clip = clip })
end

function hero.walk_inside(body: Entity)
	local way = camera.heading(input.axis("right"), input.axis("forward"))
	body:walk(way * WALK_SPEED)
	body.flip_x = way.x < 0
	local clip = if way.x ~= 0 then "run" elseif way.y > 0 then "up" elseif way.y < 0 then "down" else "stand"
	animation.play(body, { clip = clip })
end

return hero
