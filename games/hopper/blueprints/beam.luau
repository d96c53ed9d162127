--!strict
-- A plank that turns on a hub.

return {
	tags = "beam",
	sprite = "assets/beam.png",
	body = "kinematic",
	spin = vector.create(0, 0, -25),
	children = { { sprite = "assets/hub.png", order = 1 } },
}
