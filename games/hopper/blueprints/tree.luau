--!strict
-- Scenery.

return {
	sprite = "assets/tree.png",
	pivot = vector.create(0.5, 0),
	order = -5,
}
