--!strict
-- Where the hero wakes. The burrow's door is four blocks up its wall, and sugar has spilled from a teacup.

local ant = require("../insects/ant")
local decor = require("../world/decor")
local keepsake = require("../world/keepsake")
local loose = require("../world/loose")
local quests = require("../story/quests")
local site = require("../world/site")
local types = require("../types")

type State = types.State
type Site = types.Site

local SILL_M = 4
-- To the right of the door, and before it.
local SUGAR = { { 4, 6 }, { 6, 8 }, { 3, 9 }, { 7, 5 }, { -4, 7 }, { 5, 11 } }

local hollow = { on = {} }

-- Level ground, with nothing on it that could be climbed.
local function clear_ground(at: Position, radius_m: number, height_m: number)
	site.fill_round(at, radius_m, height_m, "air")
	site.fill_round(at - vector.create(0, 3, 0), radius_m, 2, "soil")
	site.fill_round(at - vector.create(0, 1, 0), radius_m, 1, "moss")
end

local function build_door(room: Site, inside: Position)
	local function fill(half_width: number, low: number, high: number, block: string)
		local from, to = site.by_exit(room, -half_width, low, 0), site.by_exit(room, half_width, high, 2)
		blocks.fill { from = from, to = to, block = block }
	end
	clear_ground(site.by_exit(room, 0, 0, -4), 9, 14)
	blocks.fill { from = site.by_exit(room, -10, -1, 0), to = site.by_exit(room, 10, 15, 8), block = "clay" }
	fill(4, 0, SILL_M + 6, "paving")
	fill(3, SILL_M + 7, SILL_M + 7, "paving")
	fill(3, SILL_M, SILL_M + 5, "amber")
	fill(2, SILL_M + 6, SILL_M + 6, "amber")
	local from = site.by_exit(room, -2, SILL_M, 0)
	blocks.fill { from = from, to = inside + vector.create(0, 5, 2), block = "air" }
	blocks.fill {
		from = from - vector.create(0, 1, 0),
		to = inside + vector.create(0, -1, 2),
		block = "paving",
	}
	blocks.fill { from = site.by_exit(room, -1, -1, -12), to = site.by_exit(room, 1, -1, -1), block = "paving" }
end

function hollow.start(state: State, room: Site)
	local granary = state.sites.granary
	build_door(room, granary.origin - vector.create(granary.radius_m - 3, 0, 0))
	clear_ground(site.at(room, 6, 0, -20), 4, 4)
	local cup = site.at(room, 13, 0, 12)
	clear_ground(cup, 8, 11)
	state.cast.teacup = keepsake.put("teacup", cup, "Look at the white tower", 10)
	for _, place in SUGAR do
		loose.add(state, room, "sugar", site.by_exit(room, place[1], 0, -place[2]))
	end
	decor.hang(room, { threads = 0.025, rootlets = 0.03 })

	local trail = { site.at(room, 14, 0, -12), site.at(room, 0, 0, 2), site.at(room, -12, 0, 20) }
	for first = 1, #trail do
		ant.spawn_worker(trail, first, true)
	end
	local seen = { enter = "door_seen", tag = "hero", once = true }
	world.spawn { at = site.by_exit(room, 0, 2, -5), size_m = vector.create(16, 8, 22), trigger = seen }
	local reached = { enter = "door_reached", tag = "hero", once = true }
	world.spawn {
		at = site.by_exit(room, 0, SILL_M + 3, 3),
		size_m = vector.create(2, 6, 5),
		trigger = reached,
	}
end

function hollow.on.door_seen()
	quests.open("door")
end

function hollow.on.door_reached()
	quests.finish("door")
end

return hollow
