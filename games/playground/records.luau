--!strict
-- What outlasts a game: names and the best time. `profile` keeps them.

export type Best = { name: string, ticks: number }

local records = {}

function records.typed_name(player_id: number): string
	return profile[`name {player_id}`] or ""
end

function records.name(player_id: number): string
	local typed = records.typed_name(player_id)
	return if typed == "" then `Player {player_id}` else typed
end

function records.rename(player_id: number, name: string)
	profile[`name {player_id}`] = name
end

function records.best(): Best?
	return profile.best
end

-- Returns whether it is the best so far.
function records.offer(name: string, ticks: number): boolean
	local best = records.best()
	if best and best.ticks <= ticks then
		return false
	end
	profile.best = { name = name, ticks = ticks }
	return true
end

return records
