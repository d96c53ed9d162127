--!strict
-- Who is ahead in a match.

local types = require("types")

export type Row = { id: number, points: number, tags: number }

local scores = {}

-- One who joins late has none until this is asked.
function scores.of(match: types.Match, id: number): types.Score
	match.scores[id] = match.scores[id] or { free_ticks = 0, tags = 0 }
	return match.scores[id]
end

-- Those who are in the game, best first.
function scores.ranked(state: types.State, match: types.Match): { Row }
	local rows: { Row } = {}
	for id in state.heroes do
		local score = match.scores[id] or { free_ticks = 0, tags = 0 }
		table.insert(rows, { id = id, points = math.floor(score.free_ticks / 60), tags = score.tags })
	end
	table.sort(rows, function(a: Row, b: Row)
		return if a.points == b.points then a.id < b.id else a.points > b.points
	end)
	return rows
end

-- Several, in a tie.
function scores.leaders(state: types.State, match: types.Match): { number }
	local rows, ids = scores.ranked(state, match), {}
	for _, row in rows do
		if row.points == rows[1].points then
			table.insert(ids, row.id)
		end
	end
	return ids
end

return scores
