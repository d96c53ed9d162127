--!strict
-- Its sensor is too tall to jump over.

return {
	tags = "flag",
	sprite = { image = "assets/flag.json", clip = "down" },
	pivot = vector.create(0.5, 0),
	order = -1,
	sensor = true,
	collider_size_m = vector.create(1, 7),
	collider_offset = vector.create(0, 3.5),
	behaviour = "behaviours/flag",
}
