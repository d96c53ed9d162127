--!strict
-- The opening and the pause menu.

local bot = require("./support/bot")
local names = require("names")
local types = require("types")

local tests = {}

function tests.the_opening_ends_by_itself(state: types.State)
	test.step(275)
	test.expect(state.phase, "playing")
	assert(camera.position:distance(state.heroes[1].body.position) < 7, "the camera should follow the hero")
end

function tests.it_holds_the_world_and_the_clock(state: types.State)
	bot.begin(state)
	test.press("pause")
	local ball = bot.named("wrecking ball")
	local before = { place = ball.position, ticks = state.played_ticks }
	test.step(10)
	test.expect({ place = ball.position, ticks = state.played_ticks }, before)
	test.click("Controls")
	test.expect_text("Space / Pad A")
	test.click("Done")
	test.click("Resume")
	assert(ball.position ~= before.place, "the world should go on")
end

function tests.the_name_and_the_volume_outlast_a_new_game(state: types.State)
	bot.begin(state)
	test.press("pause")
	test.send("name", "Ada")
	test.send("volume", 0.25)
	test.click("New game")
	test.step()
	test.expect(state.phase, "opening")
	test.expect(time.paused, false)
	test.expect(names.of(state, 1), "Ada")
	test.expect(sound.volume("master"), 0.25)
end

function tests.loading_goes_back_to_the_save(state: types.State)
	local saved = bot.begin(state).position
	test.press("pause")
	test.click("Save")
	test.hold("right", 1)
	test.step(20)
	bot.stop()
	test.press("pause")
	test.click("Load")
	test.expect(state.heroes[1].body.position, saved, 0.01)
	test.expect(time.paused, false)
end

return tests
