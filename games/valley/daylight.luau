--!strict
-- The sun sinks as the cairns are lit, so that the last are reached by firelight.

local types = require("./types")

local CHANGE_TICKS = 8 * 60

local daylight = {}

function daylight.show(dusk: number)
	sky.set {
		sun_yaw_deg = math.lerp(100, 62, dusk),
		sun_pitch_deg = math.lerp(28, 2.5, dusk),
		exposure_ev100 = math.lerp(14, 11.6, dusk * dusk),
	}
end

-- Rises from 0 to 1 with the count of lit cairns, at a pace that can be watched.
function daylight.tick(state: types.State)
	local wanted = math.min(state.lit / (#state.cairns - 1), 1)
	if state.dusk < wanted then
		state.dusk = math.min(state.dusk + 1 / (#state.cairns - 1) / CHANGE_TICKS, wanted)
		daylight.show(state.dusk)
	end
end

return daylight
