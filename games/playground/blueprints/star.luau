--!strict
-- A prize. `data.challenge` names what it is for.

return {
	model = "assets/star.glb",
	color = "#ffc233",
	material = { glow = 0.5 },
	sensor = true,
	collider = "sphere",
	behaviour = "behaviours/star",
}
