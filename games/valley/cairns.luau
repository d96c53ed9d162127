--!strict
-- The cairns that mark the trail. Walking up to one lights it.

local REACH_M = 3
local FLAME_HEIGHT = vector.create(0, 1.5, 0)
local COMPASS = { "north", "north-east", "east", "south-east", "south", "south-west", "west", "north-west" }

-- Along the shore, then up through the woods to a lookout.
local TRAIL = {
	{ x = -184, z = -198 },
	{ x = -112, z = -322 },
	{ x = 10, z = -450 },
	{ x = 140, z = -400 },
	{ x = 232, z = -318 },
}

export type Cairn = { stones: Entity, flame: Entity? }

local cairns = {}

function cairns.build(): { Cairn }
	local all: { Cairn } = {}
	for index, place in TRAIL do
		local at = position(place.x, terrain.height(place.x, place.z) - 0.1, place.z)
		all[index] = { stones = world.spawn { name = `cairn {index}`, model = "assets/cairn.glb", at = at } }
	end
	return all
end

-- Returns how many were lit just now.
function cairns.light_near(all: { Cairn }, visitor: Position): number
	local lit = 0
	for _, cairn in all do
		local at = cairn.stones.position
		if not cairn.flame and at:distance(visitor) < REACH_M then
			cairn.flame = world.spawn {
				model = "assets/flame.glb",
				at = at + FLAME_HEIGHT,
				scale = 0.05,
				solid = false,
			}
			lit += 1
		end
	end
	return lit
end

local function smoulder(at: Position)
	particles.emit {
		at = at,
		count = 0.35,
		velocity = vector.create(0.2, 2.2, 0.1),
		scatter_speed = 1,
		life_s = 1.2,
		size_m = 0.025,
		color = "#ff9030",
		glow = 6,
		streak_s = 0.04,
	}
	particles.emit {
		at = at + vector.create(0, 0.5, 0),
		count = 0.2,
		velocity = vector.create(0.5, 1.5, 0.2),
		scatter_speed = 0.25,
		life_s = 7,
		size_m = 0.35,
		last_size_m = 2.6,
		color = "#b8b4b0",
		opacity = 0.16,
	}
end

function cairns.flicker(all: { Cairn })
	for index, cairn in all do
		local flame = cairn.flame
		if flame then
			local lick = math.noise(time.tick / 7, index + 0.5)
			flame.scale =
				vector.lerp(flame.scale, vector.create(1 - 0.2 * lick, 1.2 + 0.7 * lick, 1 - 0.2 * lick), 0.2)
			flame.rotation = rotation { yaw_deg = time.tick * 3 }
			smoulder(flame.position + vector.create(0, 0.4, 0))
		end
	end
end

-- Clockwise from north, which is -Z.
local function bearing_deg(way: vector): number
	return math.deg(math.atan2(way.x, -way.z))
end

-- Where the nearest unlit cairn is, in words.
function cairns.directions(all: { Cairn }, from: Position, facing: vector): string?
	local way: vector? = nil
	for _, cairn in all do
		local to = cairn.stones.position - from
		if not cairn.flame and (not way or vector.magnitude(to) < vector.magnitude(way)) then
			way = to
		end
	end
	if not way then
		return nil
	end
	local off_deg = (bearing_deg(way) - bearing_deg(facing) + 180) % 360 - 180
	local side = if math.abs(off_deg) < 20
		then "ahead"
		elseif math.abs(off_deg) > 135 then "behind you"
		elseif off_deg > 0 then "to your right"
		else "to your left"
	local point = COMPASS[math.round(bearing_deg(way) / 45) % 8 + 1]
	return `The next is {math.round(vector.magnitude(way))} m {point}, {side}`
end

return cairns
