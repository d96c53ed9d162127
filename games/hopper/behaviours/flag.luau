--!strict
-- A checkpoint.

local effects = require("effects")
local types = require("types")

local flag = {}

function flag.start(state: types.State, self: Entity)
	if state.checkpoint and state.checkpoint.x >= self.position.x then
		animation.play(self, { clip = "wave" })
	end
end

function flag.contact_begin(state: types.State, self: Entity, contact: Contact)
	if contact.other == state.frog and not animation.time_s(self, "wave") then
		state.checkpoint = self.position
		animation.play(self, { clip = "wave" })
		sound.play { file = "assets/checkpoint.wav" }
		effects.sparks(self.position + vector.create(0, 1.6), "#fff0c2", 16)
	end
end

return flag
