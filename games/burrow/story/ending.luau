--!strict
-- The moth carries the hero up the Queen's shaft, into the morning.

local mood = require("../world/mood")
local site = require("../world/site")
local types = require("../types")

type State = types.State

local UP = vector.create(0, 1, 0)
-- Over the daisies.
local FLIGHT_Y = 27

local ending = {}

function ending.begin(state: State)
	local throne, moth = state.sites.throne, state.cast.moth
	local landing = throne.origin + UP * 2.5
	local sky = position(landing.x, FLIGHT_Y, landing.z)
	state.phase = "leaving"
	moth:remove_behaviour("insects/flutter")
	nav.stop(moth)
	moth.position, moth.rotation = landing + UP * 20, rotation { toward = throne.ahead }
	sound.music { file = "assets/sounds/dawn.wav", volume = 0.7, fade_s = 3 }
	sequence.start {
		{ camera = { to = site.at(throne, 7, 2, -11), look_at = moth, ticks = 80 } },
		{ move = moth, to = landing, ticks = 170, ease = "out" },
		{ tween = state.veil, to = { opacity = 1 }, ticks = 25 },
		{ call = ending.mount },
		{ tween = state.veil, to = { opacity = 0 }, ticks = 25 },
		{ move = moth, to = landing + UP * 15, ticks = 170, ease = "in" },
		{ tween = state.veil, to = { opacity = 1, color = "#fff4e0" }, ticks = 25 },
		{ call = ending.surface },
		{ camera = { to = sky + vector.create(-13, 2, 9), look_at = moth, ticks = 0 } },
		{ move = moth, to = sky, ticks = 260, ease = "out" },
		{
			camera = {
				to = sky + vector.create(-8, 3.5, 8),
				look_at = sky + vector.create(0, 0, -4),
				ticks = 120,
			},
		},
		{ call = ending.narrate },
		{ wait_until = ending.is_told },
		{ call = ending.finish },
	}
end

function ending.mount(state: State)
	state.hero:attach { to = state.cast.moth, offset = vector.create(0, 0.5, 0.3) }
	state.cast.moth.data.resting = "walk"
end

function ending.surface(state: State)
	local moth = state.cast.moth
	mood.dawn()
	moth.position = position(moth.position.x, 2, moth.position.z)
	moth.rotation = rotation { yaw_deg = -90 }
	state.cast.glim.position = moth.position
	tween.start { target = state.veil, to = { opacity = 0 }, ticks = 100 }
end

function ending.narrate()
	dialogue.start { module = "talks/morning" }
end

function ending.is_told(): boolean
	return dialogue.line == nil
end

function ending.finish(state: State)
	state.phase = "ended"
end

return ending
