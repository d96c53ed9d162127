--!strict
-- The sun sinks as the cairns are lit, so that the last are reached by firelight. Winning brings it back.

local types = require("./types")

-- From afternoon to dusk in half a minute, if nothing holds it back.
local PACE = 1 / (30 * 60)

local daylight = {}

function daylight.show(dusk: number)
	sky.set {
		sun_yaw_deg = math.lerp(100, 62, dusk),
		sun_pitch_deg = math.lerp(28, -1.5, dusk),
		-- Most of the light goes in the last few degrees.
		exposure_ev100 = 14 - 2.6 * dusk ^ 2 - 2 * dusk ^ 12,
	}
end

function daylight.tick(state: types.State)
	local wanted = if state.finished_tick then 0 else state.lit / (#state.cairns - 1)
	if state.dusk ~= wanted then
		state.dusk = math.clamp(wanted, state.dusk - PACE, state.dusk + PACE)
		daylight.show(state.dusk)
	end
end

return daylight
