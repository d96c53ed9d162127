--!strict
-- A whole game, from the title screen.

local types = require("types")

local tests = {}

function tests.the_recording_wins(state: types.State)
	test.play("tests/win.txt")
	test.expect(scene.current, "scenes/ending")
	test.expect(state.tumbles, 0)
	test.expect_text("Home at last!")
	test.click("Play again")
	test.step(2)
	test.expect(scene.current, "scenes/title")
end

return tests
