--!strict
-- The ants' storeroom. Its guard lets nobody by without a name, which the workers know.

local ant = require("../insects/ant")
local decor = require("../world/decor")
local quests = require("../story/quests")
local site = require("../world/site")
local stamps = require("../world/stamps")
local types = require("../types")

type State = types.State

local granary = { on = {} }

local function heap(at: Position, kind: string)
	for level, radius_m in { 4, 3, 2, 1 } do
		site.fill_round(at + vector.create(0, level - 1, 0), radius_m, 1, kind, "air")
	end
end

function granary.start(state: State, room: types.Site)
	decor.pave(room)
	decor.stud(room, "comb", 14, 2)
	decor.hang(room, { rootlets = 0.07 })
	heap(site.at(room, 10, 0, 10), "seeds")
	heap(site.at(room, -10, 0, -10), "seeds")
	heap(site.at(room, -10, 0, 10), "foliage")
	heap(site.at(room, 10, 0, -10), "foliage")
	for _, side in { -1, 1 } do
		stamps.put("root", site.at(room, 6 * side, -1, -12))
	end
	site.fill_round(site.at(room, 0, -1, 0), 4, 1, "paving")
	site.fill_round(site.at(room, 0, -1, 0), 1, 1, "amber")
	decor.overgrow(room, 0.45, { grass = 0.15, bloom = 0.05 })

	for _, side in { -1, 1 } do
		local stops = {
			site.at(room, -6 * side, 0, 6 * side),
			site.at(room, 6 * side, 0, 5 * side),
			site.at(room, 5 * side, 0, -5 * side),
		}
		ant.spawn_worker(stops, 1, side == 1)
	end

	site.fill_exit(room, "foliage", "air")
	state.cast.guard = world.spawn {
		name = "guard",
		at = site.by_exit(room, 0, 0, -5),
		rotation = rotation { toward = -room.ahead },
		model = "assets/models/ant.glb",
		scale = 1.25,
		color = "#a07890",
		solid = false,
		tags = "talker",
		behaviour = "insects/gait",
		data = {
			talk = "talks/guard",
			prompt = "Talk to the guard",
			earshot_m = 7.5,
			face = vector.create(0, 2.8, -2.3),
			voice = 0.8,
		},
	}
end

function granary.on.name_given(state: State)
	local room = state.sites.granary
	quests.finish("guard")
	site.fill_exit(room, "air", "foliage")
	particles.emit {
		at = site.by_exit(room, 0, 3, -1),
		spread_m = 5,
		count = 150,
		gravity_scale = 0.15,
		life_s = 3,
		size_m = 0.25,
		color = "#62a258",
	}
	nav.go(state.cast.guard, { to = site.by_exit(room, 5, 0, -8), speed = 3 })
end

return granary
