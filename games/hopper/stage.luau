--!strict
-- Builds a place from its paintings: the backdrop, the tiles, and the things that are marked on it.

local kinds = require("./kinds")

export type Look = { backdrop: string, ambient: string, backdrop_tint: string? }

local SCREEN_MIDDLE = position(12, 6.75)
-- Paintings reach one tile past the camera's limits, so that autotiles show no rim there.
local CORNER = position(-1, -1)
local CRYSTAL_LIGHTS: { [string]: string } = { blue_crystal = "#50c8ff", violet_crystal = "#d070ff" }
local BACKDROPS = {
	{ name = "sky", parallax = vector.create(0.02, 0) },
	{ name = "far", parallax = vector.create(0.15, 0.06) },
	{ name = "near", parallax = vector.create(0.35, 0.15) },
}

local stage = {}

local function hang_backdrop(look: Look)
	for depth, layer in BACKDROPS do
		world.spawn {
			sprite = { image = `assets/{look.backdrop}_{layer.name}.png`, repeats_x = true },
			at = SCREEN_MIDDLE,
			parallax = layer.parallax,
			parallax_origin = SCREEN_MIDDLE,
			order = depth - 20,
			color = look.backdrop_tint,
			-- It is too far off for lights and shadows.
			lit = false,
		}
	end
end

local function add_tiles(place: string, layer: string, order: number)
	tiles.add_layer {
		name = layer,
		painting = `levels/{place}/{layer}.png`,
		image = "assets/tiles.png",
		at = CORNER,
		kinds = kinds.TILES,
		order = order,
	}
end

function stage.build(place: string, look: Look)
	canvas.set { ambient = look.ambient }
	hang_backdrop(look)
	add_tiles(place, "back", -10)
	-- The wall is drawn blue, and would turn grey in firelight.
	tiles.set_layer("back", { color = "#ffd0b8" })
	add_tiles(place, "ground", -2)
	add_tiles(place, "water", 5)
	tiles.add_layer { name = "marks", painting = `levels/{place}/marks.png`, at = CORNER, kinds = kinds.MARKS }

	local bounds = tiles.bounds("ground") :: Bounds
	local far_corner = bounds.to + vector.create(-1, -1)
	camera.set_limits { from = position(0, 0), to = far_corner }
	camera.set { at = SCREEN_MIDDLE }

	for _, tile in tiles.find { layer = "ground", x = 1, y = 1, columns = far_corner.x, rows = far_corner.y } do
		local color = CRYSTAL_LIGHTS[tile.tile or ""]
		if color then
			world.spawn { at = tile.at, light = { color = color, range_m = 3.5, lumens = 450 } }
		end
	end
	for _, mark in tiles.find { layer = "marks", x = 1, y = 1, columns = far_corner.x, rows = far_corner.y } do
		world.spawn { blueprint = `blueprints/{mark.tile}`, at = mark.at - vector.create(0, 0.5) }
	end
end

return stage
