--!strict

return {
	blueprint = "blueprints/item",
	model = "assets/apple.glb",
	data = {
		title = "Apple",
		about = "Gives back one heart.",
		verb = "Eat",
		heals = 1,
		stack = 9,
		shown_scale = 2.4,
	},
}
