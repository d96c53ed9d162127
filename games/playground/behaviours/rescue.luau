--!strict
-- Puts back what a challenge needs, once it has lain in the water, or on its roof, for a while.

local effects = require("effects")

local PATIENCE_S = 2
-- Nothing on the deck has its centre this low.
local AFLOAT_M = 0.9

local rescue = {}

rescue.defaults = { stranded_s = 0 }

function rescue.start(_state: unknown, entity: Entity)
	entity.data.home = entity.position
end

function rescue.tick(_state: unknown, entity: Entity, dt: number)
	local data = entity.data
	local is_overturned = entity:has_tag("car") and (entity.rotation * vector.create(0, 1, 0)).y < 0.4
	data.stranded_s = if is_overturned or entity.position.y < AFLOAT_M then data.stranded_s + dt else 0
	if data.stranded_s > PATIENCE_S then
		entity.position, entity.rotation = data.home, rotation {}
		entity.velocity, entity.spin = vector.zero, vector.zero
		effects.confetti(data.home)
	end
end

return rescue
