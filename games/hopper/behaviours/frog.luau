--!strict
-- The player's frog. The engine's character does the slopes, ladders, coyote time and buffering.

local effects = require("effects")
local types = require("types")

type State = types.State

local RUN_SPEED = 7
local WADE_SPEED = 4
local CLIMB_SPEED = 4.5
local JUMP_SPEED = 14.5
local STOMP_SPEED = 12

local frog = { on = {} }

frog.defaults = { is_flipping = false, is_wet = false, has_jumped = false, air_ticks = 0 }

function frog.hurt(state: State)
	if state.phase ~= "playing" then
		return
	end
	state.phase = "hurt"
	state.tumbles += 1
	state.frog.velocity = vector.create(0, 10)
	camera.shake { strength_m = 0.25 }
	effects.play("assets/hurt.wav")
	effects.sparks(state.frog.position + vector.create(0, 0.5), "#f46a55", 14)
	events.emit("frog_hurt")
end

-- Returns whether the frog came down on the enemy. Any other touch hurts.
function frog.meet(state: State, enemy: Entity): boolean
	local self = state.frog
	if self.on_ground or self.position.y < enemy.bounds.from.y + 0.15 or state.phase ~= "playing" then
		frog.hurt(state)
		return false
	end
	self.velocity = vector.create(self.velocity.x, STOMP_SPEED)
	camera.shake { strength_m = 0.08, duration_s = 0.15 }
	effects.play("assets/stomp.wav")
	effects.sparks(self.position, "#c585e3", 10)
	return true
end

local function steer(self: Entity)
	local right, up = input.axis("right"), input.axis("forward")
	self.flip_x = if right == 0 then self.flip_x else right < 0

	local x, view = self.position.x, camera.view
	if (right < 0 and x < view.from.x + 0.9) or (right > 0 and x > view.to.x - 0.9) then
		right = 0
	end
	self:walk(vector.create(right * (if self.data.is_wet then WADE_SPEED else RUN_SPEED), up * CLIMB_SPEED))

	if up < -0.5 then
		self:drop()
	end
	if input.pressed("jump") then
		self:jump(JUMP_SPEED)
	elseif input.released("jump") then
		self:end_jump()
	end
end

local function show_jumps(self: Entity)
	local data = self.data
	if self.jumped then
		-- A jump within coyote time is still the first.
		data.is_flipping = not self.landing_speed and (data.has_jumped or data.air_ticks > 6)
		data.has_jumped = true
		effects.play(if data.is_flipping then "assets/flip.wav" else "assets/jump.wav")
		effects.dust(self.position, 5)
	elseif self.on_ground or self.climbing then
		data.has_jumped, data.is_flipping, data.air_ticks = false, false, 0
	else
		data.air_ticks += 1
	end
	if (self.landing_speed or 0) > 7 then
		effects.play("assets/land.wav")
		effects.dust(self.position, 8)
	end
end

local function feel_tiles(state: State, self: Entity)
	local is_wet = #tiles.under("water", self) > 0
	if is_wet ~= self.data.is_wet then
		self.data.is_wet = is_wet
		effects.spray(self.position, "#c8f5f5", 14)
	end
	for _, tile in tiles.under("ground", self) do
		if tile.tile == "spikes" then
			frog.hurt(state)
		end
	end
end

local function clip(state: State, self: Entity): string
	if state.phase ~= "playing" then
		return if state.phase == "hurt" then "hurt" else "cheer"
	elseif self.climbing then
		return "climb"
	elseif self.on_ground then
		return if input.axis("right") == 0 then "idle" else "run"
	elseif self.data.is_flipping and self.velocity.y > -2 then
		return "flip"
	end
	return if self.velocity.y > 0 then "jump" else "fall"
end

function frog.tick(state: State, self: Entity)
	if state.phase == "playing" then
		show_jumps(self)
		steer(self)
		feel_tiles(state, self)
	end
	local is_hanging = self.climbing and input.axis("forward") == 0
	animation.play(self, { clip = clip(state, self), speed = if is_hanging then 0 else 1 })
end

function frog.on.step(_state: State, self: Entity)
	effects.play("assets/step.wav", 0.5)
	effects.dust(self.position, 1)
end

return frog
