--!strict
-- A beach ball.

return {
	tags = "ball",
	model = "assets/beach_ball.glb",
	collider = "sphere",
	body = "dynamic",
	mass_kg = 8,
	bounce = 0.6,
	drag = 0.4,
	behaviour = { "behaviours/rescue", "behaviours/thud" },
}
