--!strict
-- What outlasts a game: the best time. `profile` keeps it.

export type Best = { name: string, ticks: number }

local records = {}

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
