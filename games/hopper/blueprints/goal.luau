--!strict
-- Only its door is the goal.

return {
	tags = "goal",
	sprite = "assets/goal.png",
	pivot = vector.create(0.5, 0),
	order = -3,
	sensor = true,
	collider_size_m = vector.create(0.6, 3),
	collider_offset = vector.create(0, 1.5),
	behaviour = "behaviours/goal",
}
