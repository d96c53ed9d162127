--!strict
-- The sea, the islands, and the deck that all else stands on.

local kit = require("kit")
local palette = require("palette")

local at, size = kit.at, vector.create

local TILE_M = 2
local SAND, TARMAC = "#ffe3b4", "#93b4dc"
local WEST, EAST, NORTH, SOUTH = kit.WEST, kit.EAST, kit.NORTH, kit.SOUTH

local function pave(west: number, east: number, north: number, south: number, color: string)
	local x, z, width_m, depth_m = (west + east) / 2, (north + south) / 2, east - west, south - north
	world.spawn {
		shape = "box",
		at = at(x, -0.05, z),
		size_m = size(width_m, 0.1, depth_m),
		color = color,
		material = {
			color_map = "assets/floor.png",
			repeats = size(width_m, depth_m, 0) / TILE_M,
			roughness = 0.45,
		},
	}
	kit.block(at(x, -5.1, z), size(width_m, 10, depth_m), "#9fb4b8")
end

-- Four slabs leave a hole, through which the sea fills the pool.
local function build_deck()
	pave(WEST, -22, NORTH, SOUTH, SAND)
	pave(-22, -10, NORTH, -14, SAND)
	pave(-22, -10, -4, SOUTH, SAND)
	pave(-10, 10, NORTH, SOUTH, SAND)
	pave(10, EAST, NORTH, SOUTH, TARMAC)
end

local function build_pool()
	kit.block(at(-16, -4.5, -9), size(12, 1, 10), "#a8e8e8")
	kit.beam(at(-11, -3, -12), at(-11, -0.1, -4), size(2, 0.2, 0), palette.cream)
	kit.star(at(-19, -3.3, -9), "dive")
end

-- The gap in the south wall has a slipway, for whoever ends up in the sea.
local function build_walls()
	kit.masonry(at(4, 0, NORTH + 0.2), size(EAST - WEST, 0.9, 0.4))
	kit.masonry(at(WEST + 0.2, 0, -3), size(0.4, 0.89, SOUTH - NORTH - 0.8))
	kit.masonry(at(EAST - 0.2, 0, -3), size(0.4, 0.89, SOUTH - NORTH - 0.8))
	kit.masonry(at(-17, 0, SOUTH - 0.2), size(18, 0.9, 0.4))
	kit.masonry(at(15, 0, SOUTH - 0.2), size(38, 0.9, 0.4))
	kit.beam(at(-6, -0.1, SOUTH), at(-6, -3, SOUTH + 8), size(4, 0.2, 0), palette.cream)
end

local function plant_palms()
	terrain.scatter {
		model = "assets/palm.glb",
		spacing_m = 11,
		view_distance_m = 900,
		height_m = { 1.5, 45 },
		scale = { 0.9, 1.6 },
		solid_radius_m = 0.2,
		sway = 0.02,
	}
	local places =
		{ { -23, 17 }, { -23, -23 }, { -10, -23 }, { 8, -23 }, { 8, -11 }, { -18, 17.5 }, { 31, 17 } }
	for index, place in places do
		local x, z = place[1], place[2]
		kit.masonry(at(x, 0, z), size(1.3, 0.6, 1.3))
		local turn = rotation { yaw_deg = index * 137 }
		world.spawn { model = "assets/palm.glb", at = at(x, 0.6, z), rotation = turn, solid = false }
	end
end

return function()
	terrain.generate { preset = "islands", seed = 2 }
	build_deck()
	build_pool()
	build_walls()
	plant_palms()
end
