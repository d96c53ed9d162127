--!strict
-- Its top is level with that of the cell that marks it.

return {
	tags = "crumble",
	sprite = "assets/crumble.png",
	pivot = vector.create(0.5, -1 / 3),
	one_way = true,
	platform = { falls_after_s = 0.6, returns_after_s = 2.5 },
	behaviour = "behaviours/crumble",
}
