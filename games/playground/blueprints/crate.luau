--!strict
-- A crate that is light enough to send flying.

return {
	model = "assets/crate.glb",
	body = "dynamic",
	mass_kg = 15,
	behaviour = "behaviours/thud",
}
