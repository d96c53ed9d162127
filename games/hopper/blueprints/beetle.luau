--!strict
-- As a sensor it walks on the ground, but does not block the frog.

return {
	tags = "beetle",
	sprite = { image = "assets/beetle.json", clip = "walk" },
	character = { width_m = 0.8, height_m = 0.6 },
	sensor = true,
	behaviour = "behaviours/beetle",
}
