--!strict
-- In a workshop: laying out machines and belts, and serving them by hand.

local catalog = require("base/catalog")
local doors = require("./doors")
local hands = require("./hands")
local hero = require("./hero")
local must = require("must")
local notice = require("./notice")
local pack = require("base/pack")
local recipes = require("factory/recipes")
local rooms = require("base/rooms")
local sites = require("base/sites")
local types = require("types")
local works = require("factory/works")

type Piece = types.Piece
type Room = types.Room
type State = types.State

-- A machine that is loaded by hand takes enough for this many jobs.
local HAND_JOBS = 20

local ASSEMBLED = {}
for _, recipe in recipes do
	if recipe.machine == "assembler" then
		table.insert(ASSEMBLED, recipe)
	end
end

local inside = { ASSEMBLED = ASSEMBLED }

-- The bottom left of what is to be built under the cursor.
function inside.spot(state: State, kind: string): (number, number)
	local half = rooms.size(kind) / 2
	return math.floor(state.cursor.at.x - half + 0.5), math.floor(state.cursor.at.y - half + 0.5)
end

function inside.objection(state: State, room: Room, body: Entity, kind: string): string?
	local x, y = inside.spot(state, kind)
	local size, box = rooms.size(kind), body.bounds
	if
		kind ~= "belt"
		and box.to.x > x
		and box.from.x < x + size
		and box.to.y > y
		and box.from.y < y + size
	then
		return "You are in the way"
	end
	return rooms.objection(state, room, kind, x, y)
end

local function lay_belt(state: State, room: Room, x: number, y: number): Piece?
	local old = rooms.at(room, x, y)
	if old and old.kind == "belt" then
		rooms.turn(state, room, old, state.way)
		return old
	elseif rooms.objection(state, room, "belt", x, y) then
		return nil
	end
	sound.play { file = "assets/click.wav", pitch = 0.8 }
	return rooms.build(state, room, "belt", x, y, state.way)
end

-- A drag is followed one cell at a time, and turns each belt toward the next.
local function drag_belts(state: State, room: Room)
	local x, y = hands.cell(state.cursor)
	local last = state.last_belt
	if not last then
		state.last_belt = lay_belt(state, room, x, y)
	elseif x ~= last.x or y ~= last.y then
		local across, up = x - last.x, y - last.y
		state.way = if math.abs(across) >= math.abs(up) then 1 - math.sign(across) else 2 - math.sign(up)
		local step = rooms.WAYS[state.way]
		rooms.turn(state, room, last, state.way)
		state.last_belt = lay_belt(state, room, last.x + step.x, last.y + step.y)
	end
end

local function build(state: State, room: Room, body: Entity, kind: string)
	local objection = inside.objection(state, room, body, kind)
	if objection then
		notice.refuse(state, objection)
		return
	end
	local x, y = inside.spot(state, kind)
	local built = rooms.build(state, room, kind, x, y, 0)
	state.tool, state.choosing = nil, if kind == "assembler" then built else nil
	sound.play { file = "assets/build.wav" }
end

local function serve(state: State, piece: Piece)
	local has_moved = pack.collect(state, piece.node)
	if piece.kind ~= "smelter" and piece.kind ~= "assembler" then
		return
	end
	for item in state.pack do
		while state.pack[item] > 0 and works.put(state.factory, piece.node, item, HAND_JOBS) do
			state.pack[item] -= 1
			has_moved = true
		end
	end
	if has_moved then
		sound.play { file = "assets/chip.wav", pitch = 1.4 }
	elseif not works.is_working(state.factory, piece.node) then
		notice.refuse(state, "You carry nothing that it needs")
	end
end

local function choose(state: State, assembler: Piece)
	local slot = hands.pick(0, #ASSEMBLED)
	if slot and slot > 0 then
		works.set_product(state.factory, assembler.node, ASSEMBLED[slot].makes, state.pack)
		sound.play { file = "assets/click.wav" }
	end
	if slot or input.pressed("remove") then
		state.choosing = nil
	end
end

local function handle(state: State, room: Room, piece: Piece)
	local is_unset = not works.recipe(state.factory, piece.node)
	if
		input.held("remove")
		and catalog.PLANS[piece.kind]
		and (piece.kind == "belt" or input.pressed("remove"))
	then
		rooms.remove(state, room, piece)
		sound.play { file = "assets/click.wav", pitch = 0.6 }
	elseif piece.kind == "assembler" and (input.pressed("turn") or is_unset and input.pressed("work")) then
		state.choosing = piece
	elseif piece.kind == "belt" and input.pressed("turn") then
		rooms.turn(state, room, piece, (piece.way + 3) % 4)
	elseif input.pressed("work") then
		serve(state, piece)
	end
end

local function use_tool(state: State, room: Room, body: Entity, tool: string)
	if input.pressed("remove") then
		state.tool = nil
	elseif input.pressed("turn") then
		state.way = (state.way + 3) % 4
	elseif tool == "belt" and input.held("work") then
		drag_belts(state, room)
	elseif input.pressed("work") then
		build(state, room, body, tool)
	end
end

function inside.tick(state: State, planet: Planet, workshop: types.Site, body: Entity, dt: number)
	local room = must(workshop.room)
	sound.adjust(must(state.hum), { volume = if sites.is_working(state, workshop) then 0.6 else 0 })
	if state.choosing then
		choose(state, state.choosing)
		return
	end
	hero.walk_inside(body)
	hands.aim(state.cursor, body.position, dt)
	hands.pick_tool(state, catalog.INSIDE)
	if state.tool ~= "belt" or not input.held("work") then
		state.last_belt = nil
	end

	local piece = rooms.at(room, hands.cell(state.cursor))
	if state.tool then
		use_tool(state, room, body, state.tool)
	elseif piece then
		handle(state, room, piece)
	end
	if input.pressed("use") or body.position.y < -0.8 then
		doors.leave(state, planet, workshop)
	end
end

return inside
