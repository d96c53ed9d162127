--!strict
-- A workshop's floor plan, and how it becomes links in the factory. A belt feeds whatever it points at, and a
-- machine or a chest feeds the belts that lead away from it.

local catalog = require("./catalog")
local interior = require("./interior")
local pack = require("./pack")
local types = require("types")
local works = require("factory/works")

type Piece = types.Piece
type Room = types.Room

local BELT_TICKS = 24
-- The sides of a belt, in quarter turns from its way.
local LEFT, BEHIND, RIGHT = 1, 2, 3
local WAYS = { [0] = vector.create(1, 0), vector.create(0, 1), vector.create(-1, 0), vector.create(0, -1) }

local rooms = { WAYS = WAYS, BELT_TICKS = BELT_TICKS }

local function piece(kind: string, x: number, y: number, way: number, node: number): Piece
	return { kind = kind, x = x, y = y, way = way, node = node, bend = 0, is_dead_end = true }
end

function rooms.size(kind: string): number
	local plan = catalog.PLANS[kind]
	return if plan then plan.width else 1
end

function rooms.is_belt(found: Piece): boolean
	return found.kind == "belt" or found.kind == "inlet"
end

function rooms.new(state: types.State, space: string, grid: number): Room
	local room: Room =
		{ space = space, grid = grid, pieces = {}, inlets = {}, depot = works.add_chest(state.factory) }
	for i, y in interior.INLET_ROWS do
		room.inlets[i] = works.add_belt(state.factory, BELT_TICKS)
		table.insert(room.pieces, piece("inlet", -1, y, 0, room.inlets[i]))
	end
	for _, y in interior.OUTLET_ROWS do
		table.insert(room.pieces, piece("outlet", interior.WIDTH, y, 0, room.depot))
	end
	interior.add(space)
	return room
end

function rooms.is_bare(room: Room): boolean
	return #room.pieces == #interior.INLET_ROWS + #interior.OUTLET_ROWS
end

function rooms.close(state: types.State, room: Room)
	for _, node in room.inlets do
		works.remove(state.factory, node, state.pack)
	end
	works.remove(state.factory, room.depot, state.pack)
	spaces.remove(room.space)
end

function rooms.at(room: Room, x: number, y: number): Piece?
	for _, found in room.pieces do
		local size = rooms.size(found.kind)
		if x >= found.x and x < found.x + size and y >= found.y and y < found.y + size then
			return found
		end
	end
	return nil
end

local function neighbour(room: Room, belt: Piece, turns: number): Piece?
	local way = WAYS[(belt.way + turns) % 4]
	return rooms.at(room, belt.x + way.x, belt.y + way.y)
end

-- Whether the belt on one side of a belt points at it.
local function is_fed(room: Room, belt: Piece, turns: number): boolean
	local other = neighbour(room, belt, turns)
	return other ~= nil and rooms.is_belt(other) and other.way == (belt.way + turns + 2) % 4
end

-- The machine or chest that a belt draws from, and on which side. Only the first belt of a line looks
-- sideways.
local function source_of(room: Room, belt: Piece): (Piece?, number?)
	local is_first = not (is_fed(room, belt, LEFT) or is_fed(room, belt, BEHIND) or is_fed(room, belt, RIGHT))
	for _, side in { BEHIND, LEFT, RIGHT } do
		local other = neighbour(room, belt, side)
		if other and not rooms.is_belt(other) and other.kind ~= "outlet" and (side == BEHIND or is_first) then
			return other, side
		end
	end
	return nil, nil
end

local function relink(state: types.State, room: Room)
	local outlets: { [number]: { number } } = {}
	for _, found in room.pieces do
		outlets[found.node] = {}
	end
	for _, belt in room.pieces do
		if not rooms.is_belt(belt) then
			continue
		end
		local ahead = neighbour(room, belt, 0)
		if ahead and not is_fed(room, belt, 0) then
			table.insert(outlets[belt.node], ahead.node)
		end
		local source, side = source_of(room, belt)
		if source then
			table.insert(outlets[source.node], belt.node)
		end
		local left, right =
			side == LEFT or is_fed(room, belt, LEFT), side == RIGHT or is_fed(room, belt, RIGHT)
		local is_straight = side == BEHIND or is_fed(room, belt, BEHIND) or left == right
		belt.bend = if is_straight then 0 elseif left then 1 else 2
		belt.is_dead_end = #outlets[belt.node] == 0
	end
	for node, targets in outlets do
		works.link(state.factory, node, targets)
	end
end

-- Why something cannot go there, if it cannot.
function rooms.objection(state: types.State, room: Room, kind: string, x: number, y: number): string?
	local size = rooms.size(kind)
	if x < 0 or y < 0 or x + size > interior.WIDTH or y + size > interior.HEIGHT then
		return "Build on the floor"
	end
	for column = x, x + size - 1 do
		for row = y, y + size - 1 do
			if rooms.at(room, column, row) then
				return "Something is in the way"
			elseif kind ~= "belt" and interior.is_doorway(column, row) then
				return "Keep the door clear"
			end
		end
	end
	return pack.lack(state, kind)
end

function rooms.build(state: types.State, room: Room, kind: string, x: number, y: number, way: number): Piece
	local node = if kind == "belt"
		then works.add_belt(state.factory, BELT_TICKS)
		elseif kind == "chest" then works.add_chest(state.factory)
		else works.add_machine(state.factory, kind, room.grid)
	local built = piece(kind, x, y, way, node)
	table.insert(room.pieces, built)
	pack.account(state, kind, room.grid, 1)
	if kind ~= "belt" then
		interior.block(room.space, x, y, rooms.size(kind), true)
	end
	relink(state, room)
	return built
end

function rooms.turn(state: types.State, room: Room, belt: Piece, way: number)
	if belt.way ~= way then
		belt.way = way
		relink(state, room)
	end
end

-- All that it cost and all that it holds go back to the player.
function rooms.remove(state: types.State, room: Room, old: Piece)
	table.remove(room.pieces, table.find(room.pieces, old))
	works.remove(state.factory, old.node, state.pack)
	pack.account(state, old.kind, room.grid, -1)
	interior.block(room.space, old.x, old.y, rooms.size(old.kind), false)
	relink(state, room)
end

return rooms
