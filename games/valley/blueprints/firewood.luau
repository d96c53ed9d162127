--!strict

return {
	blueprint = "blueprints/item",
	model = "assets/firewood.glb",
	data = { title = "Firewood", about = "One bundle lights a cairn.", stack = 5, shown_scale = 1.5 },
}
