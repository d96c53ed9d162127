--!strict
-- Prints `tests/win.txt` anew. It runs only when it is copied into `tests/`, as the README shows.

local bot = require("tests/support/bot")
local route = require("tests/support/route")
local types = require("types")

local tests = {}

function tests.record(state: types.State)
	route(state)
	print(`# karst recording, format 1\n# seed: 0\n# engine: 0.1.0\n# game: burrow\n# ticks: {time.tick}`)
	print(table.concat(bot.lines, "\n"))
end

return tests
