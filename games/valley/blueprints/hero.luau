--!strict

return {
	model = "assets/hero.glb",
	character = { height_m = 1.75, radius_m = 0.3, acceleration = 36, air_control = 0.4 },
	layer = "hero",
	tags = "hero",
	behaviour = { "behaviours/health", "behaviours/gait" },
	data = { selected = 1 },
}
