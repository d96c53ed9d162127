--!strict
-- Hovers until it is caught.

local effects = require("effects")
local types = require("types")

-- Each catch sounds the next note of a pentatonic scale.
local NOTES = { 1, 9 / 8, 5 / 4, 3 / 2, 5 / 3 }

local firefly = {}

function firefly.start(_state: types.State, self: Entity)
	animation.play(self, { clip = "hover", speed = 0.8 + 0.4 * math.random() })
end

function firefly.contact_begin(state: types.State, self: Entity, contact: Contact)
	if contact.other ~= state.frog then
		return
	end
	sound.play { file = "assets/collect.wav", pitch = NOTES[state.fireflies % #NOTES + 1] }
	effects.sparks(self.position + vector.create(0, 0.5), "#ffd95e", 10)
	state.caught[self.data.key] = true
	state.fireflies += 1
	self:despawn()
end

return firefly
