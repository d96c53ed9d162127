--!strict
-- Places on the ground, and the level ways between them.

local LEVEL = vector.create(1, 0, 1)

local ground = {}

function ground.at(x: number, z: number): Position
	return position(x, terrain.height(x, z), z)
end

function ground.under(place: Position): Position
	return ground.at(place.x, place.z)
end

function ground.speed(entity: Entity): number
	return vector.magnitude(entity.velocity * LEVEL)
end

-- A unit vector, or zero if one place is right above the other.
function ground.way(from: Position, to: Position): vector
	local way = (to - from) * LEVEL
	return way / math.max(vector.magnitude(way), 0.001)
end

function ground.facing(entity: Entity): vector
	return entity.rotation * vector.create(0, 0, -1)
end

-- Turns an entity `share` of the way round to a level direction.
function ground.turn(entity: Entity, way: vector, share: number)
	if way ~= vector.zero then
		entity.rotation = entity.rotation:lerp(rotation { toward = way }, share)
	end
end

return ground
