--!strict

return {
	blueprint = "blueprints/item",
	model = "assets/staff.glb",
	data = {
		title = "Staff",
		about = "Three blows beat a wolf.",
		verb = "Swing",
		stack = 1,
		shown_scale = 1.2,
	},
}
