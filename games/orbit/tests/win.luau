--!strict
-- After a change to the game, `support/record.sh` makes the replay again.

local goals = require("goals")
local story = require("story")
local types = require("types")

local tests = {}

function tests.the_replay_wins(state: types.State)
	test.play("tests/win.txt")
	test.expect(state.goal, #goals.LIST + 1)
	test.step(story.ENDING_TICKS)
	test.expect_text("The beacon is lit")
	test.click("Keep playing")
	test.expect(state.phase, "won")
end

return tests
