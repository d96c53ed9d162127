--!strict
-- A player's figure, on foot.

local kit = require("./kit")
local types = require("./types")

-- In metres a second.
local WALK_SPEED, RUN_SPEED, CROUCH_SPEED, SWIM_SPEED, JUMP_SPEED = 3.4, 6.5, 1.6, 2.5, 5.2
-- The speeds at which the clips' feet do not slide.
local WALK_CLIP_SPEED, RUN_CLIP_SPEED = 1.6, 5.5
-- Not four, since the first guest of a host with four seats is player 5.
local TINTS = { "#ffffff", "#9fc8ff", "#a8ffb0", "#ffa8d8", "#c9a8ff", "#8ff0e8", "#fff08f" }

local hero = {}

function hero.spawn(player: Player): types.Hero
	local body = world.spawn {
		name = `player {player.id}`,
		tags = "hero",
		model = "assets/hero.glb",
		at = kit.start(player.id),
		color = TINTS[(player.id - 1) % #TINTS + 1],
		character = { radius_m = 0.3, acceleration = 40, air_control = 0.5 },
		owner = player,
	}
	animation.play(body, { clip = "idle" })
	return { player = player, body = body, is_first_person = false, is_aiming = false }
end

function hero.aim_camera(self: types.Hero)
	if self.is_first_person then
		self.player.camera.follow(self.body, { distance_m = 0, height_m = if self.car then 1.45 else nil })
	elseif self.is_aiming then
		self.player.camera.follow(self.body, { distance_m = 4.2, height_m = 1.75, side_m = 0.9 })
	else
		self.player.camera.follow(self.body, { distance_m = if self.car then 7.5 else 5.5, height_m = 1.9 })
	end
end

function hero.face_forward(self: types.Hero)
	hero.aim_camera(self)
	self.player.camera.set { yaw_deg = self.body.rotation.yaw_deg, pitch_deg = -12 }
end

local function animate(body: Entity)
	local speed = vector.magnitude(body.velocity * vector.create(1, 0, 1))
	if body.swimming then
		animation.play(body, { clip = "swim" })
	elseif not body.on_ground then
		local is_rising = body.velocity.y > 0
		animation.play(body, { clip = if is_rising then "jump" else "fall", loops = not is_rising })
	elseif body.crouching then
		animation.play(body, { clip = "crouch" })
	elseif speed > 2.5 then
		animation.play(body, { clip = "run", speed = math.max(speed / RUN_CLIP_SPEED, 0.75) })
	elseif speed > 0.2 then
		animation.play(body, { clip = "walk", speed = speed / WALK_CLIP_SPEED })
	else
		animation.play(body, { clip = "idle" })
	end
end

-- For a cutscene or a menu, in which nobody steers.
function hero.rest(self: types.Hero)
	if self.car then
		self.car:drive { brake = 1 }
	else
		animate(self.body)
	end
end

function hero.control(self: types.Hero, dt: number)
	local body, keys = self.body, self.player.input
	local heading = self.player.camera.heading(keys.axis("right"), keys.axis("forward"))

	-- One key crouches on land and dives in water.
	body.crouching = keys.held("crouch") and not body.swimming
	if body.swimming then
		body:walk((heading - vector.create(0, keys.axis("crouch"), 0)) * SWIM_SPEED)
	else
		body:walk(
			heading
				* (if body.crouching then CROUCH_SPEED elseif keys.held("run") then RUN_SPEED else WALK_SPEED)
		)
	end
	if keys.pressed("jump") and body:jump(JUMP_SPEED) then
		sound.play { file = "assets/jump.wav", entity = body, volume = 0.5 }
	end

	if heading ~= vector.zero then
		body.rotation = body.rotation:lerp(rotation { toward = heading }, 14 * dt)
	end
	animate(body)
end

return hero
