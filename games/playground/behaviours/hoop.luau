--!strict
-- Changes colour when the car first goes through it.

local challenges = require("challenges")
local effects = require("effects")
local palette = require("palette")
local types = require("types")

local hoop = {}

function hoop.contact_begin(state: types.State, entity: Entity, contact: Contact)
	if contact.other and contact.other:has_tag("car") then
		entity.children[1].color = palette.teal
		effects.confetti(entity.position)
		challenges.advance(state, "hoops")
		entity:remove_behaviour("behaviours/hoop")
	end
end

return hoop
