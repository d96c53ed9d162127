--!strict
-- The whole story, from the title screen.

local types = require("types")

local tests = {}

function tests.the_recording_finishes_the_story(state: types.State)
	test.play("tests/win.txt")
	test.expect(state.phase, "ended")
	test.expect_text("Lost things found: 3 of 3")
	for _, entry in journal.entries() do
		assert(entry.finished, `"{entry.title}" is still open`)
	end
end

return tests
