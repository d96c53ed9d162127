--!strict
-- A fire of any size: it licks, lights what is near, and gives off sparks and smoke.

local types = require("../types")

local UP = vector.create(0, 1, 0)
-- For a flame of size 1. One that is further from every hero stands still.
local SEEN_M = 100

local flame = {}

-- Real flames are far dimmer, but these must show against a sunset.
flame.defaults = { size = 1, lumens = 10000 }

local function smoulder(at: Position, size: number)
	particles.emit {
		at = at + UP * 0.25 * size,
		spread_m = 0.2 * size,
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

local function is_seen(state: types.State, at: Position, size: number): boolean
	for _, hero in state.heroes do
		if hero.position:distance(at) < SEEN_M * size then
			return true
		end
	end
	return false
end

function flame.tick(state: types.State, entity: Entity)
	local size: number, lumens: number = entity.data.size, entity.data.lumens
	if not is_seen(state, entity.position, size) then
		return
	end
	local lick = math.noise(time.elapsed_s * 9, entity.id + 0.5)
	local shape = vector.create(1 - 0.2 * lick, 1.1 + 0.7 * lick, 1 - 0.2 * lick)
	entity.scale = vector.lerp(entity.scale, shape * size, 0.2)
	-- It burns upward however its torch is held.
	entity.rotation = rotation { yaw_deg = time.elapsed_s * 180 }
	entity:set_light { lumens = lumens * (1 + 0.4 * lick), color = "#ff9a48", range_m = 10 + 8 * size }
	smoulder(entity.position, size)
end

return flame
