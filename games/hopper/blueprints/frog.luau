--!strict
-- A level adds the behaviour that steers it.

return {
	name = "frog",
	tags = "frog",
	sprite = { image = "assets/frog.json", clip = "idle", clips = { run = { events = { step = { 1, 4 } } } } },
	order = 2,
	casts_shadow = false,
	character = {
		width_m = 0.7,
		height_m = 0.9,
		acceleration = 70,
		air_control = 0.8,
		air_jumps = 1,
		coyote_s = 0.1,
		buffer_s = 0.12,
		max_fall_speed = 22,
	},
}
