--!strict
-- One stroke of digging or piling, and all that it moves.

local cairns = require("../cairns")
local earth = require("../earth")
local ground = require("../ground")
local items = require("../items")
local notice = require("./notice")
local types = require("../types")

local AHEAD_M = 1.7
local STROKE_M = 0.22
-- Above or below the feet. It keeps the sides gentle enough to climb.
local REACH_M = 1.1

local digging = {}

local function throw_dirt(at: Position, way: vector)
	sound.play { file = "assets/dig.wav", at = at, pitch = 0.9 + 0.2 * math.random() }
	particles.emit {
		at = at,
		spread_m = vector.create(0.6, 0.1, 0.6),
		count = 45,
		velocity = way * 1.8 + vector.create(0, 4.2, 0),
		scatter_speed = 1.6,
		gravity_scale = 1,
		life_s = 0.8,
		size_m = 0.11,
		color = "#54381f",
	}
	particles.emit {
		at = at,
		spread_m = 0.6,
		count = 5,
		velocity = vector.create(0, 1, 0),
		life_s = 1,
		size_m = 0.4,
		last_size_m = 1.2,
		color = "#9a7c58",
		opacity = 0.25,
	}
end

function digging.stroke(state: types.State, entity: Entity, name: "dig" | "pile")
	local way, sign = ground.facing(entity), if name == "dig" then -1 else 1
	local at = ground.under(entity.position + way * AHEAD_M)
	if (at.y - entity.position.y) * sign > REACH_M then
		notice.give(
			entity.data :: types.Hero,
			`You can reach no {if sign < 0 then "deeper" else "higher"} from here`
		)
		return
	end
	earth.shift(state, at, sign * STROKE_M)
	items.reseat(state, at)
	cairns.reseat(state, at)
	-- To the side, where the hero does not hide it from the camera.
	throw_dirt(ground.under(at), vector.create(way.z, 0, -way.x) * sign)
end

return digging
