--!strict
-- It is smaller to the touch than it looks, so that a near miss is a miss.

return {
	tags = "bat",
	sprite = { image = "assets/bat.json", clip = "fly" },
	lit = false,
	body = "kinematic",
	sensor = true,
	collider_size_m = vector.create(0.7, 0.5),
	behaviour = "behaviours/bat",
}
