--!strict
-- Plays the clip that suits what an insect is doing, at a speed that keeps its feet from sliding.

local turning = require("./turning")
local types = require("../types")

local gait = {}

-- `stride_speed` is that of the model's `walk`, and `resting` is the clip for standing still.
gait.defaults = { stride_speed = 3, resting = "idle", turns_to_talk = true }

function gait.start(_: types.State, self: Entity)
	self.data.was_at = self.position
end

function gait.tick(state: types.State, self: Entity, dt: number)
	local data = self.data
	local speed = self.position:distance(data.was_at) / dt
	data.was_at = self.position
	if state.listener == self then
		animation.play(self, { clip = "talk", fade_s = 0.5 })
		if data.turns_to_talk then
			turning.toward(self, state.hero.position - self.position, 0.07)
		end
	elseif speed > 0.3 then
		animation.play(self, { clip = "walk", speed = math.min(speed / data.stride_speed / self.scale.x, 2) })
	else
		animation.play(self, { clip = data.resting, fade_s = 0.5 })
	end
	if data.patter then
		sound.adjust(data.patter, { volume = if speed > 0.3 then 1 else 0 })
	end
end

return gait
