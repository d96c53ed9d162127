--!strict
-- The sensor in the goal's mouth.

local challenges = require("challenges")
local effects = require("effects")
local types = require("types")

local goal = {}

function goal.contact_begin(state: types.State, _entity: Entity, contact: Contact)
	if contact.other and contact.other:has_tag("ball") then
		effects.confetti(contact.position)
		challenges.advance(state, "goal")
	end
end

return goal
