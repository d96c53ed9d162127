--!strict
-- The woodpile at the top of the tall tower. Its flames are in the level from the start, but hidden.

local types = require("types")

local beacon = { on = {} }

beacon.defaults = { prompt = "Light the beacon" }

function beacon.start(_state: types.State, entity: Entity)
	entity:add_tag("usable")
end

function beacon.on.used(state: types.State, entity: Entity)
	entity:remove_tag("usable")
	local fire = state.castle:node("beacon_fire")
	fire.visible, entity.data.fire = true, fire
	world.spawn {
		parent = entity,
		at = position(0, 3, 0),
		light = { lumens = 900000, color = "#ffa050", range_m = 14, casts_shadow = true },
	}
	sound.play { file = "assets/ignite.wav" }
	sound.play { file = "assets/fire.wav", entity = entity, loops = true }
	sequence.start { { wait_ticks = 120 }, { emit = "won" } }
end

function beacon.tick(_state: types.State, entity: Entity)
	local fire: Entity? = entity.data.fire
	if not fire then
		return
	end
	local t = time.elapsed_s
	fire.rotation = rotation { yaw_deg = 140 * t }
	fire.scale = vector.create(1, 1 + 0.1 * math.sin(11 * t) + 0.06 * math.sin(23 * t), 1)
	particles.emit {
		at = entity.position + vector.create(0, 1, 0),
		spread_m = 1.2,
		count = 2,
		velocity = vector.create(0, 2.5, 0),
		scatter_speed = 1,
		size_m = 0.6,
		last_size_m = 0.05,
		color = "#ff8a28",
		glow = 2,
	}
end

return beacon
