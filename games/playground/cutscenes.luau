--!strict
-- The flight in at the start, and the fireworks at the end.

local effects = require("./effects")
local hero = require("./hero")
local kit = require("./kit")
local types = require("./types")

local cutscenes = {}

function cutscenes.open(state: types.State)
	state.shot = { at = kit.at(30, 16, 38), yaw_deg = 32, pitch_deg = -17 }
	state.cutscene = sequence.start {
		{ tween = state.shot, to = { at = kit.at(-8, 11, 34), yaw_deg = -8, pitch_deg = -15 }, ticks = 180 },
		-- This is where the first player's own camera will be.
		{
			tween = state.shot,
			to = { at = kit.at(0, 3.04, 18.38), yaw_deg = 0, pitch_deg = -12 },
			ticks = 90,
		},
		{ call = cutscenes.hand_over },
	}
end

-- Gives the cameras back to the players.
function cutscenes.hand_over(state: types.State)
	timer.cancel(state.cutscene)
	state.phase = if state.phase == "opening" then "playing" else "won"
	state.shot, state.cutscene = nil, nil
	for _, figure in state.heroes do
		hero.face_forward(figure)
	end
end

function cutscenes.finish(state: types.State)
	state.phase, state.is_night = "finale", true
	state.shot = { at = kit.at(22, 4, 19), yaw_deg = 35, pitch_deg = 0 }
	state.cutscene = sequence.start({
		{ call = effects.firework },
		{ wait_ticks = 25 },
	}, { loops = true })
	tween.start {
		target = state.shot,
		to = { at = kit.at(4, 12, 32), yaw_deg = 0, pitch_deg = -10 },
		ticks = 360,
	}
end

function cutscenes.aim_cameras(state: types.State)
	local shot = state.shot
	if shot then
		for _, figure in state.heroes do
			figure.player.camera.set { at = shot.at, yaw_deg = shot.yaw_deg, pitch_deg = shot.pitch_deg }
		end
	end
end

return cutscenes
