--!strict

return {
	model = "assets/wolf.glb",
	character = { height_m = 1, radius_m = 0.4, acceleration = 22, air_control = 0.2 },
	mass_kg = 40,
	layer = "wolf",
	tags = "wolf",
	behaviour = "behaviours/wolf",
}
