--!strict
-- Falls limp when something runs into it, and gets up again.

local challenges = require("challenges")
local types = require("types")

-- In newton seconds. A walking hero gives less, and a running one more.
local KNOCKOUT_IMPULSE = 300
local DOWN_TICKS = 4 * 60

local dummy = {}

function dummy.start(_state: types.State, entity: Entity)
	animation.play(entity, { clip = "idle" })
end

function dummy.contact_begin(state: types.State, entity: Entity, contact: Contact)
	local is_from_side = math.abs(contact.normal.y) < 0.7
	if is_from_side and contact.impulse > KNOCKOUT_IMPULSE and not animation.is_ragdoll(entity) then
		animation.set_ragdoll(entity, true)
		entity:apply_impulse(contact.normal * 300 + vector.create(0, 150, 0))
		sound.play { file = "assets/thud.wav", at = contact.position }
		challenges.advance(state, "dummy")
		timer.after { ticks = DOWN_TICKS, call = dummy.get_up, entity = entity }
	end
end

function dummy.get_up(_state: types.State, entity: Entity)
	animation.set_ragdoll(entity, false)
end

return dummy
