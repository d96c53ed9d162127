--!strict
-- The HUD shows its `data.hint` while the frog is near.

return {
	tags = "sign",
	sprite = { image = "assets/tiles.png", cell_px = 16, frame = 28 },
	pivot = vector.create(0.5, 0),
	order = -1,
	data = { hint = "" },
}
