--!strict
-- The key or a goblet. It turns and sparkles until the hero comes near.

local types = require("types")

local REACH_M = 1.6

local treasure = {}

local function take(state: types.State, entity: Entity)
	if entity:has_tag("key") then
		state.goal = "door"
		events.emit("notice", "You have the key to the keep.")
	else
		state.goblets += 1
	end
	sound.play { file = "assets/pickup.wav", pitch = 1 + state.goblets / 12 }
	particles.emit {
		at = entity.position,
		count = 40,
		scatter_speed = 1.5,
		size_m = 0.03,
		color = "#ffd070",
		glow = 3,
	}
	entity:despawn()
end

function treasure.tick(state: types.State, entity: Entity)
	entity.rotation = rotation { yaw_deg = time.elapsed_s * 90 }
	particles.emit {
		at = entity.position,
		spread_m = 0.45,
		count = 0.12,
		size_m = 0.03,
		color = "#ffd070",
		glow = 3,
	}
	if entity.position:distance(state.hero.position + vector.create(0, 1, 0)) < REACH_M then
		take(state, entity)
	end
end

return treasure
