--!strict
-- Where everything is: northward along the shore.

local ground = require("./ground")
local items = require("./items")
local types = require("./types")

local WAKE_M = 60

local CAIRNS = { { -184, -198 }, { -152, -262 }, { -122, -328 }, { -80, -396 }, { -30, -456 } }

local DENS = {
	{ x = -143, z = -270, wolves = 1 },
	{ x = -110, z = -336, wolves = 2 },
	{ x = -70, z = -402, wolves = 2 },
	{ x = -22, z = -450, wolves = 3 },
}

-- There is a bundle on the way to each cairn, and one to spare.
local FINDS = {
	{ kind = "staff", x = -197.2, z = -186.4 },
	{ kind = "firewood", x = -187.6, z = -189 },
	{ kind = "apple", x = -192.4, z = -192 },
	{ kind = "apple", x = -179, z = -203 },
	{ kind = "torch", x = -170, z = -216 },
	{ kind = "firewood", x = -160, z = -232 },
	{ kind = "mushroom", x = -149, z = -246 },
	{ kind = "apple", x = -146, z = -282 },
	{ kind = "firewood", x = -132, z = -296 },
	{ kind = "mushroom", x = -122, z = -310 },
	{ kind = "apple", x = -114, z = -350 },
	{ kind = "firewood", x = -104, z = -366 },
	{ kind = "firewood", x = -134, z = -378 },
	{ kind = "mushroom", x = -88, z = -380 },
	{ kind = "apple", x = -70, z = -416 },
	{ kind = "firewood", x = -54, z = -426 },
	{ kind = "mushroom", x = -48, z = -440 },
}

local trail = {}

-- Players start side by side.
function trail.head(player_id: number): Position
	return ground.at(-196 + 2 * ((player_id - 1) % 4), -182 + 1.5 * ((player_id - 1) // 4 % 2))
end

function trail.lay(state: types.State)
	for index, place in CAIRNS do
		local at = ground.at(place[1], place[2]) - vector.create(0, 0.1, 0)
		state.cairns[index] =
			{ stones = world.spawn { name = `cairn {index}`, model = "assets/cairn.glb", at = at } }
	end
	for index, den in DENS do
		state.dens[index] = { at = ground.at(den.x, den.z), wolves = den.wolves }
	end
	for _, find in FINDS do
		items.place(find.kind, position(find.x, 0, find.z))
	end
end

-- A wolf is not spawned until someone might see it.
function trail.wake_dens(dens: { types.Den }, visitor: Position)
	for _, den in dens do
		if den.wolves > 0 and den.at:distance(visitor) < WAKE_M then
			for index = 1, den.wolves do
				local aside = rotation { yaw_deg = 120 * index } * vector.create(2.5, 0, 0)
				world.spawn { blueprint = "blueprints/wolf", at = ground.under(den.at + aside) }
			end
			sound.play { file = "assets/howl.wav", at = den.at, range_m = 3 * WAKE_M }
			den.wolves = 0
		end
	end
end

return trail
