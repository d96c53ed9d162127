--!strict
-- The space inside a workshop: its floor, walls and hatches.

local planets = require("cosmos/planets")

local WIDTH, HEIGHT, DOOR_X = 20, 10, 9
local INLET_ROWS, OUTLET_ROWS = { 8, 5, 3, 1 }, { 8, 5, 2 }

local KINDS: { [string]: KindOptions } = {
	floor = { frames = { 1, 1, 1, 1, 1, 1, 1, 2, 2, 4, 4, 3 } },
	wall = { frame = 5, collides = "solid" },
	window = { frame = 6, collides = "solid" },
	beam = { frame = 7, collides = "solid" },
	door = { frame = 8 },
	inlet = { frame = 9, collides = "solid" },
	outlet = { frame = 10, collides = "solid" },
	block = { frame = 11, collides = "solid" },
}

local interior = {
	WIDTH = WIDTH,
	HEIGHT = HEIGHT,
	INLET_ROWS = INLET_ROWS,
	OUTLET_ROWS = OUTLET_ROWS,
	DOOR = position(DOOR_X + 1, 0.2),
}

local function fill(layer: string, tile: string?, x: number, y: number, columns: number?, rows: number?)
	tiles.set { layer = layer, tile = tile, x = x, y = y, columns = columns, rows = rows }
end

function interior.add(space: string)
	spaces.add { name = space, unwatched = "sleeps" }
	spaces.within(space, function()
		planets.set_canvas()
		physics.set { gravity = 0 }
		tiles.add_layer { name = "floor", map = space, image = "assets/room.png", kinds = KINDS, order = -5 }
		-- The walls are over the items, which so pass under the hatches.
		tiles.add_layer { name = "walls", map = space, image = "assets/room.png", kinds = KINDS, order = -1 }
		fill("floor", "floor", 0, 0, WIDTH, HEIGHT)
		fill("floor", "door", DOOR_X, -1, 2)
		fill("walls", "beam", -1, -1, WIDTH + 2, HEIGHT + 3)
		fill("walls", nil, 0, 0, WIDTH, HEIGHT)
		fill("walls", nil, DOOR_X, -1, 2)
		for x = 0, WIDTH - 1 do
			fill("walls", if x % 4 == 1 or x % 4 == 2 then "window" else "wall", x, HEIGHT)
		end
		for _, y in INLET_ROWS do
			fill("walls", "inlet", -1, y)
		end
		for _, y in OUTLET_ROWS do
			fill("walls", "outlet", WIDTH, y)
		end
		camera.set { at = position(WIDTH / 2, HEIGHT / 2 + 0.25) }
	end)
end

function interior.is_doorway(x: number, y: number): boolean
	return y == 0 and (x == DOOR_X or x == DOOR_X + 1)
end

function interior.block(space: string, x: number, y: number, size: number, is_blocked: boolean)
	spaces.within(space, function()
		fill("walls", if is_blocked then "block" else nil, x, y, size, size)
	end)
end

return interior
