--!strict
-- The buggy.

local function wheel(x: number, z: number): WheelOptions
	return { offset = vector.create(x, -0.35, z), radius_m = 0.42, model = "assets/wheel.glb" }
end

return {
	name = "car",
	tags = "car",
	model = "assets/car.glb",
	mass_kg = 600,
	vehicle = {
		wheels = { wheel(-0.85, -1.15), wheel(0.85, -1.15), wheel(-0.85, 1.15), wheel(0.85, 1.15) },
		suspension_m = 0.12,
		max_speed = 14,
		grip = 2.5,
	},
	children = {
		{
			at = position(0, 0.3, -1.8),
			light = { lumens = 250000, color = "#fff0d0", cone_deg = 60, range_m = 25 },
		},
	},
	behaviour = { "behaviours/car", "behaviours/rescue", "behaviours/thud" },
}
