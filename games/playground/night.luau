--!strict
-- Dusk and dawn, and the thousand lights that come out between them.

local kit = require("./kit")
local types = require("./types")

local DUSK_S = 2.5
-- The sun's height and the exposure that suits it, at even steps from day to night.
local SKIES = {
	{ pitch_deg = 34, ev100 = 14 },
	{ pitch_deg = 10, ev100 = 13 },
	{ pitch_deg = 1, ev100 = 11 },
	{ pitch_deg = -4, ev100 = 8 },
	{ pitch_deg = -7.8, ev100 = 4.5 },
}

-- The lights make a galaxy, whose arms rise into a spire at its centre.
local COLORS = { "#ff3d6e", "#ff9a1f", "#2fe6a8", "#2f9bff", "#b45cff" }
local COUNT, RADIUS_M, SPIRE_M = 1000, 29, 17
local CENTRE = kit.at(4, 0, -3)
local BYTES = 3 * 8

local night = {}

function night.show_sky(darkness: number)
	local place = 1 + darkness * (#SKIES - 1)
	local index = math.min(math.floor(place), #SKIES - 1)
	local from, to, share = SKIES[index], SKIES[index + 1], place - index
	sky.set {
		sun_yaw_deg = math.lerp(125, 30, darkness),
		sun_pitch_deg = math.lerp(from.pitch_deg, to.pitch_deg, share),
		exposure_ev100 = math.lerp(from.ev100, to.ev100, share),
	}
end

local function spawn_lights(lights: { Entity })
	for index = 1, COUNT do
		local color = COLORS[index % #COLORS + 1]
		lights[index] = world.spawn {
			at = CENTRE,
			shape = "sphere",
			-- The first are high in the spire, and must show from afar.
			size_m = 0.09 + 0.16 * math.exp(-index / 200),
			color = color,
			material = { glow = 5 },
			light = { lumens = 700, color = color, range_m = 3.2 },
			solid = false,
			casts_shadow = false,
		}
	end
end

-- One call moves them all. Setting each `position` would make a thousand objects in every tick.
local function move_lights(lights: { Entity }, spread: number)
	local places, seconds = buffer.create(#lights * BYTES), time.elapsed_s
	local x, y, z = CENTRE.x, CENTRE.y, CENTRE.z
	for index = 1, #lights do
		local out = index / #lights
		local arm = index % #COLORS / #COLORS * 2 * math.pi
		local angle = arm + 5 * out ^ 0.6 - 0.2 * seconds
		-- Each also circles its arm, which braids the strand.
		local twist, girth_m = 2.4 * index + seconds, 0.1 + 1.1 * out
		local radius_m = spread * RADIUS_M * (0.02 + out ^ 1.6) + girth_m * math.cos(twist)
		local height_m = 1.1 + SPIRE_M * math.exp(-9 * out) + 0.5 * out * math.sin(twist)
		local offset = (index - 1) * BYTES
		buffer.writef64(places, offset, x + radius_m * math.cos(angle))
		buffer.writef64(places, offset + 8, y + height_m)
		buffer.writef64(places, offset + 16, z + radius_m * math.sin(angle))
	end
	world.write_positions(lights, places)
end

function night.tick(state: types.State, dt: number)
	local darkness = math.clamp(state.darkness + (if state.is_night then dt else -dt) / DUSK_S, 0, 1)
	if darkness ~= state.darkness then
		state.darkness = darkness
		night.show_sky(darkness)
	end

	-- They unfurl in the second half of dusk.
	local share = 2 * darkness - 1
	if share > 0 then
		if #state.lights == 0 then
			spawn_lights(state.lights)
		end
		move_lights(state.lights, share * share * (3 - 2 * share))
	else
		for _, light in state.lights do
			light:despawn()
		end
		table.clear(state.lights)
	end
end

return night
