--!strict
-- Draws the belts, items and machines of the room that the player is in.

local batch = require("./batch")
local hands = require("play/hands")
local inside = require("play/inside")
local interior = require("base/interior")
local must = require("must")
local rooms = require("base/rooms")
local types = require("types")
local works = require("factory/works")

type Room = types.Room
type State = types.State

local SHADOW = "#2a1b3d"
local BELT_FRAMES, MACHINE_FRAMES = 8, 5
local BELTS: SpriteOptions = { image = "assets/belts.png", columns = BELT_FRAMES, rows = 3 }
local MACHINE_ROWS: { [string]: number } = { smelter = 0, assembler = 1, chest = 2 }

local workshop = {}

local function machine_sprite(kind: string, frame: number): SpriteOptions
	return {
		image = "assets/machines.png",
		columns = MACHINE_FRAMES,
		rows = 3,
		frame = MACHINE_ROWS[kind] * MACHINE_FRAMES + frame,
	}
end

local function draw_item(item: number, at: Position, order: number)
	batch.draw({ sprite = batch.ITEMS, at = at, order = order }, function(add)
		add(0, 0, item)
	end)
end

-- The walls' shadows, and pools of light from the lamps.
local function draw_shade()
	local corner = position(0, interior.HEIGHT)
	for _, size_m in { vector.create(interior.WIDTH, 0.5), vector.create(0.3, interior.HEIGHT) } do
		canvas.draw {
			shape = "box",
			at = corner,
			pivot = vector.create(0, 1),
			size_m = size_m,
			color = SHADOW,
			opacity = 0.25,
			order = -4,
		}
	end
	for x = 2, interior.WIDTH, 4 do
		canvas.draw {
			sprite = "assets/glow.png",
			at = corner + vector.create(x, -2),
			size_m = 8,
			color = "#fff0c2",
			opacity = 0.2,
			adds = true,
			order = -4,
		}
	end
end

local function draw_belts(state: State, room: Room)
	-- A frame moves the tread by one pixel, and a belt is 16 long.
	local frame = state.factory.now * 16 // rooms.BELT_TICKS % BELT_FRAMES + 1
	batch.draw({ sprite = BELTS, order = -3 }, function(add)
		for _, piece in room.pieces do
			if piece.kind == "belt" then
				add(piece.x + 0.5, piece.y + 0.5, piece.bend * BELT_FRAMES + frame, 90 * piece.way)
			end
		end
	end)
	-- A belt carries its items from its own middle to that of the next cell.
	batch.draw({ sprite = batch.ITEMS, order = -2 }, function(add)
		for _, piece in room.pieces do
			if rooms.is_belt(piece) then
				local is_short = piece.is_dead_end and piece.kind == "belt"
				local way = rooms.WAYS[piece.way] * (if is_short then 0.3 else 1)
				works.each_item(state.factory, piece.node, function(item, share)
					add(piece.x + 0.5 + way.x * share, piece.y + 0.55 + way.y * share, item)
				end)
			end
		end
	end)
end

local function draw_machine(state: State, piece: types.Piece, body: Entity)
	local corner, size = position(piece.x, piece.y), rooms.size(piece.kind)
	local is_working = works.is_working(state.factory, piece.node)
	-- What is lower on the screen is in front, as it is of the hero.
	local order = (if piece.y < body.position.y then 1 else 0) * 20 + interior.HEIGHT - piece.y
	canvas.draw {
		shape = "box",
		at = corner + vector.create(0.15, -0.15),
		pivot = 0,
		size_m = size,
		corner_m = 0.2,
		color = SHADOW,
		opacity = 0.3,
		order = -4,
	}
	canvas.draw {
		sprite = machine_sprite(
			piece.kind,
			if is_working then 2 + (state.factory.now // 7 + piece.x) % 4 else 1
		),
		at = corner,
		pivot = 0,
		order = order,
	}
	local recipe = works.recipe(state.factory, piece.node)
	if recipe and piece.kind == "assembler" then
		draw_item(recipe.makes, corner + vector.create(1, 1.3), order)
	elseif is_working then
		canvas.draw {
			sprite = "assets/glow.png",
			at = corner + vector.create(1, 0.4),
			size_m = 4 + 0.2 * math.sin(9 * time.elapsed_s + piece.y),
			color = "#ff8030",
			opacity = 0.45,
			adds = true,
			order = 40,
		}
	end
end

local function draw_cursor(state: State, room: Room, body: Entity)
	local tool = state.tool
	if tool then
		local x, y = inside.spot(state, tool)
		local is_belt = tool == "belt"
		canvas.draw {
			sprite = if is_belt then BELTS else machine_sprite(tool, 1),
			at = if is_belt then position(x + 0.5, y + 0.5) else position(x, y),
			pivot = if is_belt then 0.5 else 0,
			rotation = rotation { roll_deg = if is_belt then 90 * state.way else 0 },
			color = if inside.objection(state, room, body, tool) then "#ff8080" else "#c0ffc0",
			opacity = 0.75,
			order = 41,
		}
		return
	end
	local x, y = hands.cell(state.cursor)
	local piece = rooms.at(room, x, y)
	if piece or state.cursor.offset then
		canvas.draw {
			shape = "box",
			at = if piece then position(piece.x, piece.y) else position(x, y),
			pivot = 0,
			size_m = if piece then rooms.size(piece.kind) else 1,
			outline_m = 1 / 16,
			order = 41,
		}
	end
end

function workshop.draw(state: State, site: types.Site)
	local room, body = must(site.room), must(state.hero)
	draw_shade()
	draw_belts(state, room)
	for _, piece in room.pieces do
		if MACHINE_ROWS[piece.kind] then
			draw_machine(state, piece, body)
		end
	end
	draw_cursor(state, room, body)
end

return workshop
