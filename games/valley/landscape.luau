--!strict
-- The ground, the clouds, and all that grows.

local landscape = {}

local function plant_woods()
	terrain.scatter {
		model = "assets/spruce.glb",
		spacing_m = 8,
		view_distance_m = 1700,
		height_m = { 2.5, 480 },
		moisture = { 0.54, 1 },
		max_slope_deg = 40,
		scale = { 0.7, 1.4 },
		solid_radius_m = 0.3,
		sway = 0.012,
	}
	terrain.scatter {
		model = "assets/fir.glb",
		spacing_m = 17,
		view_distance_m = 1300,
		height_m = { 2, 560 },
		moisture = { 0.47, 0.7 },
		max_slope_deg = 42,
		scale = { 0.45, 1.25 },
		solid_radius_m = 0.25,
		sway = 0.012,
	}
	terrain.scatter {
		model = "assets/birch.glb",
		spacing_m = 26,
		view_distance_m = 800,
		height_m = { 1.2, 140 },
		moisture = { 0.38, 0.58 },
		scale = { 0.7, 1.3 },
		solid_radius_m = 0.18,
		sway = 0.02,
	}
	terrain.scatter {
		model = "assets/bush.glb",
		spacing_m = 13,
		view_distance_m = 320,
		height_m = { 1.2, 600 },
		moisture = { 0.4, 0.65 },
		scale = { 0.5, 1.3 },
		sway = 0.03,
	}
end

local function sow_meadows()
	terrain.scatter {
		model = "assets/grass.glb",
		spacing_m = 0.4,
		view_distance_m = 42,
		height_m = { 1.0, 560 },
		scale = { 0.6, 1.3 },
		sway = 0.2,
		casts_shadow = false,
	}
	terrain.scatter {
		model = "assets/daisies.glb",
		spacing_m = 1.5,
		view_distance_m = 55,
		height_m = { 1.6, 450 },
		moisture = { 0.25, 0.55 },
		sway = 0.14,
		casts_shadow = false,
	}
	terrain.scatter {
		model = "assets/lupins.glb",
		spacing_m = 2.3,
		view_distance_m = 85,
		height_m = { 1.6, 300 },
		moisture = { 0.36, 0.56 },
		sway = 0.1,
	}
end

function landscape.make()
	terrain.generate { preset = "valley", seed = 7 }
	sky.set { cloud_cover = 0.4 }
	plant_woods()
	sow_meadows()
	terrain.scatter {
		model = "assets/boulder.glb",
		spacing_m = 31,
		view_distance_m = 600,
		height_m = { -1.5, 900 },
		scale = { 0.3, 1.5 },
		solid_radius_m = 0.8,
	}
end

return landscape
