--!strict
-- The hero asleep behind the title, and waking.

local glim = require("../insects/glim")
local legs = require("../hero/legs")
local site = require("../world/site")
local types = require("../types")

type State = types.State

local YAW_DEG = -75

local opening = {}

function opening.show_title(state: State)
	local bed = site.at(state.sites.hollow, 6, 0, -20)
	state.hero = legs.spawn(bed, YAW_DEG)
	state.cast.glim = glim.spawn(bed + vector.create(0, 3, 0))
	state.marker = world.spawn {
		shape = "box",
		size_m = 1.03,
		solid = false,
		casts_shadow = false,
		color = "#fff0a0",
		material = { color_map = "assets/marker.png", glow = 2 },
	}
	animation.play(state.hero, { clip = "sleep" })
	camera.follow(state.hero, { distance_m = 6, height_m = 2.1 })
	camera.set { yaw_deg = YAW_DEG, pitch_deg = -6, fov_deg = 62 }
	camera.move { to = bed + vector.create(-6, 2.5, 3), look_at = bed + vector.create(10, 4, -10), ticks = 0 }
	sound.play { file = "assets/sounds/cave.wav", loops = true, volume = 0.5 }
end

function opening.begin(state: State)
	local bed = state.hero.position
	state.phase = "waking"
	sequence.start {
		{
			camera = {
				to = bed + vector.create(3.2, 1.3, 2.8),
				via = bed + vector.create(-1, 3, 6),
				look_at = bed + vector.create(0, 1.1, -0.6),
				ticks = 170,
			},
		},
		{ animate = state.hero, clip = "wake" },
		{ animate = state.hero, clip = "idle", loops = true },
		{ call = opening.greet },
		{ wait_until = opening.is_greeted },
		{ call = opening.hand_over },
		{ camera = { ticks = 80 } },
	}
end

function opening.greet(state: State)
	state.listener = state.cast.glim
	dialogue.start { module = "talks/waking" }
end

function opening.is_greeted(): boolean
	return dialogue.line == nil
end

function opening.hand_over(state: State)
	state.phase = "playing"
end

return opening
