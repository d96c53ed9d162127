--!strict

return {
	blueprint = "blueprints/item",
	model = "assets/torch.glb",
	children = {
		{
			blueprint = "blueprints/flame",
			at = position(0, 0.44, 0),
			data = { size = 0.36, lumens = 130000 },
		},
	},
	data = {
		title = "Torch",
		about = "Wolves fear it, held or dropped.",
		stack = 1,
		shown_scale = 1.3,
	},
}
