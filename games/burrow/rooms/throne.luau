--!strict
-- The Queen's chamber, with a shaft that goes up to the lawn.

local ant = require("../insects/ant")
local decor = require("../world/decor")
local site = require("../world/site")
local types = require("../types")

local throne = {}

function throne.start(state: types.State, room: types.Site)
	site.fill_round(site.at(room, 0, -1, 0), 6, 1, "paving")
	decor.pave(room)
	site.fill_round(site.at(room, 0, 0, 10), 6, 1, "brass")
	site.fill_round(site.at(room, 0, 0, 10), 5, 1, "red_cap")
	for _, place in { { 9, 8 }, { 12, -2 }, { 7, -11 } } do
		for _, side in { -1, 1 } do
			local foot = site.at(room, side * place[1], 0, place[2])
			site.fill_round(foot, 1, room.height_m, "bark", "air")
			site.fill_round(foot + vector.create(0, 3, 0), 1, 2, "comb")
		end
	end
	decor.stud(room, "comb", 12, 3)
	decor.hang(room, { rootlets = 0.05, threads = 0.03 })
	decor.overgrow(room, 0.9, { bloom = 0.08, grass = 0.15 })
	site.fill_round(site.at(room, 0, 6, 0), 5, 70, "air")

	state.cast.queen = world.spawn {
		name = "queen",
		at = site.at(room, 0, 1, 8),
		rotation = rotation { toward = -room.ahead },
		model = "assets/models/queen.glb",
		scale = 2.2,
		solid = false,
		tags = "talker",
		behaviour = "insects/gait",
		data = {
			talk = "talks/queen",
			prompt = "Talk to the Queen",
			earshot_m = 12,
			face = vector.create(0, 4.6, -4),
			voice = 0.68,
			turns_to_talk = false,
		},
	}
	world.spawn {
		at = site.at(room, 0, 12, -1),
		light = { color = "#d8e4ff", lumens = 22000, range_m = 26, casts_shadow = true },
	}
	for _, side in { -1, 1 } do
		ant.spawn_worker(
			{ site.at(room, 8 * side, 0, 3), site.at(room, 8 * side, 0, -7) },
			1.5 + side / 2,
			false
		)
	end
end

return throne
