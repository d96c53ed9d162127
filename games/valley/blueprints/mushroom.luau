--!strict

return {
	blueprint = "blueprints/item",
	model = "assets/mushroom.glb",
	data = {
		title = "Mushroom",
		about = "Gives back two hearts.",
		verb = "Eat",
		heals = 2,
		stack = 9,
		shown_scale = 2.4,
	},
}
