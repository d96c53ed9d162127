--!strict
-- The parts that the park is built from.

local palette = require("./palette")

-- On the deck, a metre over the sea, in a bay that is deep enough for the pool.
local ORIGIN = position(-1000, 1, -150)
local BRICKS_M = 1.3

local kit = { WEST = -26, EAST = 34, NORTH = -26, SOUTH = 20 }

-- A place in the park.
function kit.at(x: number, y: number, z: number): Position
	return ORIGIN + vector.create(x, y, z)
end

-- One of sixteen places to start from, whatever the number.
function kit.start(number: number): Position
	local column, row = (number - 1) % 4, (number - 1) // 4 % 4
	return kit.at(1.2 * column, 0, 13 + 1.2 * row)
end

function kit.is_on_pier(place: Position): boolean
	local offset = place - ORIGIN
	return offset.x > kit.WEST and offset.x < kit.EAST and offset.z > kit.NORTH and offset.z < kit.SOUTH
end

function kit.block(at: Position, size_m: vector, color: string, turn: Rotation?): Entity
	return world.spawn {
		shape = "box",
		at = at,
		rotation = turn,
		size_m = size_m,
		color = color,
		material = { roughness = 0.5 },
	}
end

-- A wall or a tower that stands on `foot`. Its coping hides the top, where the bricks would be stretched.
function kit.masonry(foot: Position, size_m: vector)
	local height_m = size_m.y - 0.2
	world.spawn {
		shape = "box",
		at = foot + vector.create(0, height_m / 2, 0),
		size_m = vector.create(size_m.x, height_m, size_m.z),
		material = {
			color_map = "assets/bricks.png",
			height_map = "assets/bricks_height.png",
			repeats = vector.create(math.max(size_m.x, size_m.z), height_m, 0) / BRICKS_M,
		},
	}
	local coping_m = vector.create(size_m.x + 0.1, 0.2, size_m.z + 0.1)
	kit.block(foot + vector.create(0, height_m + 0.1, 0), coping_m, palette.cream)
end

-- A beam from one place to another. With a wide `section_m` it is a ramp.
function kit.beam(from: Position, to: Position, section_m: vector, color: string): Entity
	local size_m = vector.create(section_m.x, section_m.y, from:distance(to))
	return kit.block(from:lerp(to, 0.5), size_m, color, rotation { toward = to - from })
end

-- Two posts and a bar, across X.
function kit.arch(foot: Position, width_m: number, height_m: number, color: string)
	for _, x in { -width_m / 2, width_m / 2 } do
		kit.block(foot + vector.create(x, height_m / 2, 0), vector.create(0.22, height_m, 0.22), color)
	end
	kit.block(foot + vector.create(0, height_m, 0), vector.create(width_m + 0.4, 0.26, 0.26), color)
end

function kit.star(at: Position, challenge: string)
	world.spawn {
		blueprint = "blueprints/star",
		name = `{challenge} star`,
		at = at,
		data = { challenge = challenge },
	}
end

return kit
