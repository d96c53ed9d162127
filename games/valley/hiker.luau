--!strict
-- A player's figure. An unseen character does the walking, and the body and limbs are posed on it.

local WALK_SPEED = 4.5
local RUN_SPEED = 10
local JUMP_SPEED = 5.2
local STRIDE_M = 2.6
local DEEPEST_WADE_M = 1.1

-- `swing` is how far it goes, in degrees, and which way first.
local LIMBS = {
	{ model = "assets/hiker_leg.glb", joint = vector.create(-0.1, 0.85, 0), swing = 38 },
	{ model = "assets/hiker_leg.glb", joint = vector.create(0.1, 0.85, 0), swing = -38 },
	{ model = "assets/hiker_arm.glb", joint = vector.create(-0.24, 1.38, 0), swing = -32 },
	{ model = "assets/hiker_arm.glb", joint = vector.create(0.24, 1.38, 0), swing = 32 },
}

export type Hiker = {
	feet: Entity,
	body: Entity,
	limbs: { Entity },
	pace: vector,
	strides: number,
}

local hiker = {}

function hiker.spawn(player: Player, at: Position): Hiker
	local limbs = {}
	for index, limb in LIMBS do
		limbs[index] = world.spawn { model = limb.model, at = at + limb.joint, solid = false }
	end
	local body = world.spawn { model = "assets/hiker_body.glb", at = at, solid = false }
	player.camera.follow(body, { distance_m = 5.5, height_m = 2.3 })
	local feet = world.spawn {
		name = if player.id == 1 then "player" else `player {player.id}`,
		at = at,
		character = { height_m = 1.75, radius_m = 0.3 },
		owner = player,
	}
	return { feet = feet, body = body, limbs = limbs, pace = vector.zero, strides = 0 }
end

function hiker.despawn(self: Hiker)
	self.feet:despawn()
	self.body:despawn()
	for _, limb in self.limbs do
		limb:despawn()
	end
end

function hiker.control(self: Hiker, player: Player, dt: number)
	local heading = player.camera.heading(player.input.axis("right"), player.input.axis("forward"))
	local wanted = heading * (if player.input.held("run") then RUN_SPEED else WALK_SPEED)

	local here = self.feet.position
	local ahead = here + heading
	local ground_ahead = terrain.height(ahead.x, ahead.z)
	if ground_ahead < math.min(-DEEPEST_WADE_M, terrain.height(here.x, here.z)) then
		wanted = vector.zero
	elseif here.y < 0 then
		wanted *= 0.55
	end

	self.pace = vector.lerp(self.pace, wanted, dt * (if self.feet.on_ground then 12 else 3))
	if wanted == vector.zero and vector.magnitude(self.pace) < 0.05 then
		self.pace = vector.zero
	end
	self.feet:walk(self.pace)
	if player.input.pressed("jump") then
		self.feet:jump(JUMP_SPEED)
	end
end

function hiker.pose(self: Hiker, dt: number)
	local velocity = self.feet.velocity
	local speed = vector.magnitude(vector.create(velocity.x, 0, velocity.z))
	local turn = self.body.rotation
	if self.pace ~= vector.zero then
		local yaw_deg = math.deg(math.atan2(-self.pace.x, -self.pace.z))
		turn = turn:lerp(rotation { yaw_deg = yaw_deg, pitch_deg = -speed }, dt * 12)
	end

	self.strides += dt * (if self.feet.on_ground then math.min(speed, 6.5) / STRIDE_M else 0.3)
	local reach = math.sin(self.strides * 2 * math.pi) * math.min(math.sqrt(speed / WALK_SPEED), 1.4)
	local at = self.feet.position
	self.body.position, self.body.rotation = at, turn
	for index, limb in LIMBS do
		self.limbs[index].position = at + turn * limb.joint
		self.limbs[index].rotation = turn * rotation { pitch_deg = limb.swing * reach }
	end
end

return hiker
