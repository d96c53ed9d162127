--!strict
-- What players are called. Names are in `state`, so that every machine shows the same.

local types = require("./types")

local names = { MAX_CHARS = 16 }

function names.of(state: types.State, id: number): string
	local typed = state.names[id] or ""
	return if typed:match("%S") then typed else `Player {id}`
end

-- What was last typed for a seat at this machine.
function names.remembered(seat: number): string?
	return profile[`name {seat}`]
end

function names.recall(state: types.State, player: Player)
	if not net.is_remote(player) then
		state.names[player.id] = names.remembered(player.id) or ""
	end
end

function names.change(state: types.State, player: Player, name: string)
	state.names[player.id] = name
	-- A guest's name has no place in the host's profile.
	if not net.is_remote(player) then
		profile[`name {player.id}`] = name
	end
end

return names
