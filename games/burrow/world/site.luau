--!strict
-- Places in a room's own axes, so that it can be furnished whichever way its doors lie.

local types = require("../types")

type Site = types.Site

local UP = vector.create(0, 1, 0)

local site = {}

-- With whole numbers, this is the middle of a block's floor.
function site.at(room: Site, right: number, up: number, ahead: number): Position
	return room.origin + vector.cross(room.ahead, UP) * right + UP * up + room.ahead * ahead
end

-- The same, from the door that is ahead.
function site.by_exit(room: Site, right: number, up: number, ahead: number): Position
	return site.at(room, right, up, room.length_m + ahead)
end

function site.holds(room: Site, at: Position): boolean
	local offset = at - room.origin
	return math.max(math.abs(offset.x), math.abs(offset.z)) < room.radius_m + 5
end

-- Fills the doorway that is ahead.
function site.fill_exit(room: Site, block: string, replace: string)
	local from, to = site.by_exit(room, -2, 0, -1), site.by_exit(room, 2, 5, 0)
	blocks.fill { from = from, to = to, block = block, replace = replace }
end

-- Fills an upright cylinder, which reaches `radius_m` whole blocks beyond the one at its `foot`.
function site.fill_round(foot: Position, radius_m: number, height_m: number, block: string, replace: string?)
	local corner = vector.create(radius_m, 0, radius_m)
	for level = 0, height_m - 1 do
		local middle = foot + UP * level
		blocks.fill {
			from = middle - corner,
			to = middle + corner,
			block = block,
			replace = replace,
			round = true,
		}
	end
end

return site
