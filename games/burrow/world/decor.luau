--!strict
-- Makes a bare room look lived in: moss, plants, things that hang, and paths to its doors.

local types = require("../types")

type Site = types.Site
-- Kinds of block, each with its chance.
type Chances = { [string]: number }

local UP = vector.create(0, 1, 0)

local decor = {}

local function pick(chances: Chances): string?
	local lot = math.random()
	for kind, chance in chances do
		lot -= chance
		if lot < 0 then
			return kind
		end
	end
	return nil
end

local function each_column(room: Site, visit: (Position) -> ())
	for x = -room.radius_m, room.radius_m do
		for z = -room.radius_m, room.radius_m do
			if x ^ 2 + z ^ 2 <= room.radius_m ^ 2 then
				visit(room.origin + vector.create(x, 0, z))
			end
		end
	end
end

-- Lays moss on about that `share` of the bare floor, in patches, and grows `plants` on it.
function decor.overgrow(room: Site, share: number, plants: Chances)
	each_column(room, function(at)
		local is_bare = blocks.get(at - UP) == "soil" and blocks.get(at) == "air"
		if is_bare and math.noise(at.x / 7, at.z / 7) + 0.5 < share then
			blocks.set(at - UP, "moss")
			local plant = pick(plants)
			if plant then
				blocks.set(at, plant)
			end
		end
	end)
end

function decor.hang(room: Site, strands: Chances)
	each_column(room, function(at)
		local kind = pick(strands)
		local roof = kind and blocks.raycast { from = at + UP * 5.5, direction = UP, max_distance_m = 30 }
		if kind and roof then
			local from, to = roof.at - UP, roof.at - UP * math.random(1, 5)
			blocks.fill { from = from, to = to, block = kind, replace = "air" }
		end
	end)
end

-- Sets lumps of a kind into the walls, evenly round the room, with a clump of them at each place.
function decor.stud(room: Site, kind: string, count: number, size_m: number)
	for index = 1, count do
		local way = rotation { yaw_deg = 360 * (index + 0.5) / count, pitch_deg = math.random(2, 32) }
		local direction = way * vector.create(0, 0, -1)
		local wall =
			blocks.raycast { from = room.origin + UP * 2, direction = direction, max_distance_m = 22 }
		if wall then
			for _ = 1, 2 do
				local from = wall.at - vector.create(math.random(0, 1), math.random(0, 1), math.random(0, 1))
				blocks.fill {
					from = from,
					to = from + vector.one * (size_m - 1),
					block = kind,
					replace = "clay",
				}
			end
		end
	end
end

-- Paves a way from the middle to each door, and lights the corridor beyond it.
function decor.pave(room: Site)
	for _, door in room.doors do
		local way = vector.normalize(door - room.origin)
		local side = vector.cross(way, UP)
		local from, to = room.origin - side - UP, door + side + way * 3 - UP
		blocks.fill { from = from, to = to, block = "paving", replace = "soil" }
		for _, offset in { side * 3, side * -3, way * 6 + side * 3, way * 6 - side * 3 } do
			local at = door + offset + UP * 3
			blocks.fill { from = at, to = at, block = "amber", replace = "clay" }
		end
	end
end

return decor
