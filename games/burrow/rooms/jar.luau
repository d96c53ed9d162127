--!strict
-- A side room, with the jam jar.

local decor = require("../world/decor")
local keepsake = require("../world/keepsake")
local site = require("../world/site")
local stamps = require("../world/stamps")
local types = require("../types")

local jar = {}

function jar.start(_: types.State, room: types.Site)
	decor.pave(room)
	site.fill_round(site.at(room, 0, -1, 0), 2, 1, "amber")
	keepsake.put("jar", room.origin, "Look at the glass house", 9)
	for _, corner in { { 1, 1 }, { -1, 1 }, { 1, -1 }, { -1, -1 } } do
		stamps.put("toadstool", site.at(room, 9 * corner[1], corner[2] - 1, 9 * corner[2]), "teal")
	end
	decor.hang(room, { threads = 0.06 })
	decor.overgrow(room, 1, { fern = 0.12, grass = 0.2, bloom = 0.03 })
end

return jar
