--!strict
-- It shines by its own light.

return {
	tags = "firefly",
	sprite = "assets/firefly.json",
	pivot = vector.create(0.5, 0),
	lit = false,
	sensor = true,
	behaviour = "behaviours/firefly",
}
