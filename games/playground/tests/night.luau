--!strict
-- The lights.

local bot = require("./support/bot")
local types = require("types")

local tests = {}

function tests.a_thousand_lights_move_by_night_and_go_by_day(state: types.State)
	bot.begin(state)
	local count = world.count
	state.darkness = 0.5
	test.press("night")
	test.step(3)
	test.expect(world.count, count + 1000)
	local before = state.lights[1000].position
	test.step(3)
	assert(state.lights[1000].position:distance(before) > 0.1, "they should move")
	test.press("night")
	test.step(10)
	test.expect(world.count, count)
end

return tests
