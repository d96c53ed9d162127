--!strict
-- A mushroom that throws the frog seven metres up.

return {
	tags = "spring",
	sprite = { image = "assets/spring.json", clip = "rest" },
	pivot = vector.create(0.5, 0),
	collider_size_m = vector.create(1, 0.6),
	collider_offset = vector.create(0, 0.3),
	platform = { bounce_speed = 24 },
	casts_shadow = false,
	behaviour = "behaviours/spring",
}
