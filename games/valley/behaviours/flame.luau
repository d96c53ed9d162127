--!strict
-- A fire of any size: it licks, lights what is near, and gives off sparks and smoke.

local UP = vector.create(0, 1, 0)

local flame = {}

-- Real flames are far dimmer, but these must show against a sunset.
flame.defaults = { size = 1, lumens = 10000 }

local function smoulder(at: Position, size: number)
	particles.emit {
		at = at + UP * 0.25 * size,
		area_m = 0.2 * size,
		count = 0.6,
		velocity = UP * 1.2 * size,
		life_s = 0.5,
		size_m = 0.45 * size,
		last_size_m = 0.1 * size,
		color = "#ff7020",
		opacity = 0.5,
		glow = 1.5,
	}
	particles.emit {
		at = at + UP * 0.4 * size,
		count = 0.3 * size,
		velocity = vector.create(0.2, 1.8, 0.1) * size,
		scatter_speed = 0.8 * size,
		life_s = 1.2,
		size_m = 0.02,
		color = "#ff9030",
		glow = 6,
		streak_s = 0.04,
	}
	particles.emit {
		at = at + UP * 0.8 * size,
		count = 0.2,
		velocity = vector.create(0.4, 1.2, 0.15) * size,
		scatter_speed = 0.2 * size,
		life_s = 5 * size,
		size_m = 0.3 * size,
		last_size_m = 2 * size,
		color = "#b8b4b0",
		opacity = 0.12 * size,
	}
end

function flame.tick(_, entity: Entity)
	local size: number, lumens: number = entity.data.size, entity.data.lumens
	local lick = math.noise(time.seconds * 9, entity.id + 0.5)
	local shape = vector.create(1 - 0.2 * lick, 1.1 + 0.7 * lick, 1 - 0.2 * lick)
	entity.scale = vector.lerp(entity.scale, shape * size, 0.2)
	-- It burns upward however its torch is held.
	entity.rotation = rotation { yaw_deg = time.seconds * 180 }
	entity:set_light { lumens = lumens * (1 + 0.4 * lick), color = "#ff9a48", range_m = 10 + 8 * size }
	smoulder(entity.position, size)
end

return flame
