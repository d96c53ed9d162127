--!strict
-- What `state` holds before the game starts.

local works = require("./factory/works")

return {
	phase = "title",
	factory = works.new(),
	pack = works.tally(),
	dug = works.tally(),
	loaded = {},
	bases = {},
	felled = {},
	outcrops = {},
	cursor = { at = position(0, 0), mouse = vector.zero },
	way = 0,
	goal = 1,
	launches = 0,
	played_ticks = 0,
	ending_ticks = 0,
	gains = {},
}
