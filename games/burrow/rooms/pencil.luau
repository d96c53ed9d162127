--!strict
-- A side room, with the pencil.

local decor = require("../world/decor")
local keepsake = require("../world/keepsake")
local site = require("../world/site")
local stamps = require("../world/stamps")
local types = require("../types")

local pencil = {}

function pencil.start(_: types.State, room: types.Site)
	decor.pave(room)
	keepsake.put("pencil", room.origin, "Look at the painted log", 9)
	stamps.put("great_toadstool", room.origin + vector.create(4, -2, 6), "rose")
	stamps.put("root", site.at(room, -9, -1, 9))
	decor.stud(room, "amber", 10, 2)
	decor.hang(room, { rootlets = 0.08 })
	decor.overgrow(room, 0.8, { fern = 0.1, grass = 0.15, rose_sprouts = 0.04 })
end

return pencil
