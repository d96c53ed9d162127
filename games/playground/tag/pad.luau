--!strict
-- The place on the pier where a match is started.

local kit = require("kit")
local palette = require("palette")

local RADIUS_M = 1.2

local pad = { AT = kit.at(6.5, 0, 11) }

function pad.build()
	world.spawn {
		name = "tag pad",
		model = "assets/hoop.glb",
		at = pad.AT,
		rotation = rotation { pitch_deg = 90 },
		size_m = 2 * RADIUS_M,
		color = palette.violet,
		material = { glow = 0.6 },
		solid = false,
	}
	world.spawn {
		model = "assets/star.glb",
		at = pad.AT,
		rotation = rotation { pitch_deg = 90 },
		size_m = vector.create(1.5, 1.5, 0.1),
		color = palette.violet,
		material = { glow = 0.6 },
		solid = false,
	}
end

function pad.holds(body: Entity): boolean
	return body.position:distance(pad.AT) < RADIUS_M + 0.2
end

return pad
