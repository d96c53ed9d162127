--!strict
-- What all items share. The `data` of each is an `items.Kind`.

return {
	solid = false,
	collider = "box",
	mass_kg = 1,
	bounce = 0.3,
	layer = "item",
	passes = { "hero", "wolf" },
}
