--!strict
-- Light enough to push.

return {
	tags = "crate",
	sprite = "assets/crate.png",
	body = "dynamic",
	mass_kg = 20,
}
