--!strict
-- Spins until a hero takes it.

local challenges = require("challenges")
local effects = require("effects")
local types = require("types")

local star = {}

function star.tick(_state: types.State, entity: Entity)
	entity.rotation = rotation { yaw_deg = time.elapsed_s * 100 }
end

function star.contact_begin(state: types.State, entity: Entity, contact: Contact)
	if contact.other and contact.other:has_tag("hero") then
		effects.confetti(entity.position)
		challenges.advance(state, entity.data.challenge)
		entity:despawn()
	end
end

return star
