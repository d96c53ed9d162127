--!strict
-- A side room with nothing to find, where a wood of toadstools is tended.

local ant = require("../insects/ant")
local decor = require("../world/decor")
local site = require("../world/site")
local stamps = require("../world/stamps")
local types = require("../types")

local grotto = {}

function grotto.start(_: types.State, room: types.Site)
	decor.pave(room)
	stamps.put("great_toadstool", site.at(room, 0, -1, 0), "teal")
	local stops = {}
	for index, corner in { { 1, 1 }, { -1, 1 }, { -1, -1 }, { 1, -1 } } do
		stamps.put("toadstool", site.at(room, 10 * corner[1], -(index % 3), 10 * corner[2]), "rose")
		stops[index] = site.at(room, 6 * corner[1], 0, 6 * corner[2])
	end
	decor.stud(room, "vein", 12, 2)
	decor.overgrow(room, 1, { grass = 0.2, teal_sprouts = 0.05, rose_sprouts = 0.05 })
	ant.spawn_worker(stops, 1, true)
	ant.spawn_worker(stops, 3, true)
end

return grotto
