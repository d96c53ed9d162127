--!strict
-- Generates the world, and gives each room of its dungeon a part in the story.

local types = require("../types")

-- Another seed will do if its dungeon has a dead end as deep as the last room of `ROUTE`.
local SEED = 1
local ROUTE = { "granary", "bedroom", "pond", "garden", "throne" }
local SIDE_ROOMS = { "jar", "pencil", "grotto" }

local layout = {}

-- The rooms from the first to the throne. A dungeon without loops has just one way back from each.
local function find_route(rooms: { DungeonRoom }): { number }
	for last, room in rooms do
		if room.depth == #ROUTE - 1 and #room.doors == 1 then
			local route = { last }
			while route[1] ~= 1 do
				local here = rooms[route[1]]
				for _, door in here.doors do
					if rooms[door.to].depth < here.depth then
						table.insert(route, 1, door.to)
					end
				end
			end
			return route
		end
	end
	error("this dungeon has no room for the throne: try another SEED")
end

local function survey(name: string, room: DungeonRoom, next_room: number?): types.Site
	local origin, doors = room.at, {}
	local way = origin - room.doors[1].at
	for index, door in room.doors do
		doors[index] = door.at
		if door.to == next_room then
			way = doors[index] - origin
		end
	end
	return {
		name = name,
		origin = origin,
		ahead = vector.normalize(way),
		radius_m = math.floor(math.min(room.size_m.x, room.size_m.z) / 2),
		length_m = vector.magnitude(way),
		height_m = room.size_m.y,
		doors = doors,
	}
end

-- Each room is a scene, with its own listeners. All of them run at once.
local function furnish(state: types.State, room: types.Site)
	state.sites[room.name] = room
	scene.add(`rooms/{room.name}`, room)
end

function layout.build(state: types.State)
	blocks.generate { recipe = "recipes/burrow.toml", seed = SEED }
	local rooms = blocks.dungeon("burrow").rooms
	local route, spare = find_route(rooms), table.clone(SIDE_ROOMS)
	for number, room in rooms do
		local stage = table.find(route, number)
		local name = if stage then ROUTE[stage] else table.remove(spare, 1)
		if name then
			furnish(state, survey(name, room, stage and route[stage + 1]))
		end
	end
	-- The recipe makes the Hollow out of noise, west of the first room.
	furnish(state, {
		name = "hollow",
		origin = position(-65.5, -48, 0.5),
		ahead = vector.create(1, 0, 0),
		radius_m = 34,
		length_m = 35,
		height_m = 26,
		doors = {},
	})
end

return layout
