--!strict

return {
	model = "assets/flame.glb",
	scale = 0.05,
	solid = false,
	casts_shadow = false,
	tags = "fire",
	behaviour = "behaviours/flame",
}
