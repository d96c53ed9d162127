--!strict
-- Turning on the level, for insects and the hero alike.

local turning = {}

-- Turns a `share` of the way to face along `way`.
function turning.toward(entity: Entity, way: vector, share: number)
	local level = vector.create(way.x, 0, way.z)
	if vector.magnitude(level) > 0.01 then
		entity.rotation = entity.rotation:lerp(rotation { toward = level }, share)
	end
end

return turning
