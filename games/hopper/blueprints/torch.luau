--!strict
-- The light is a child, so that it comes from the flame.

return {
	sprite = { image = "assets/torch.json", clip = "burn" },
	pivot = vector.create(0.5, 0),
	lit = false,
	order = -1,
	behaviour = "behaviours/torch",
	children = {
		{
			at = position(0, 0.7),
			light = { color = "#ff7818", range_m = 9, lumens = 1350, casts_shadow = true },
		},
	},
}
