--!strict
-- Counts how far it has carried a hero without a break.

local challenges = require("challenges")
local types = require("types")

local turntable = {}

turntable.defaults = { carried_deg = 0 }

local function has_rider(entity: Entity): boolean
	for _, other in entity.touching do
		if other:has_tag("hero") then
			return true
		end
	end
	return false
end

function turntable.tick(state: types.State, entity: Entity, dt: number)
	local data = entity.data
	data.carried_deg = if has_rider(entity) then data.carried_deg + entity.spin.y * dt else 0
	if data.carried_deg >= 360 then
		challenges.advance(state, "turntable")
	end
end

return turntable
