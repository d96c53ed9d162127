--!strict
-- Who is in the game.

local types = require("./types")

local party = {}

function party.count(state: types.State): number
	local count = 0
	for _ in state.heroes do
		count += 1
	end
	return count
end

function party.has_guests(state: types.State): boolean
	for _, figure in state.heroes do
		if net.is_remote(figure.player) then
			return true
		end
	end
	return false
end

return party
