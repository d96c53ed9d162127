--!strict
-- Fireflies, dangers, checkpoints and menus.

local bot = require("./support/bot")
local types = require("types")

local function wait_for_retry(state: types.State)
	test.step_until(function()
		return state.tumbles == 1 and state.phase == "playing"
	end)
end

local tests = {}

function tests.a_tumble_goes_back_to_the_flag_and_keeps_the_fireflies(state: types.State)
	local frog = bot.enter(state, "scenes/cave")
	frog.position = position(35.5, 6)
	test.step(3)
	frog.position = position(39.5, 9)
	test.step(3)
	test.expect(state.fireflies, 1)
	frog.position = position(28, 3)
	wait_for_retry(state)
	test.expect(state.frog.position, position(35.5, 6), 0.05)
	test.expect(#world.find { tag = "firefly" }, state.totals.cave - 1)
end

function tests.a_beetle_hurts_from_the_side(state: types.State)
	bot.enter(state, "scenes/meadow", position(33, 4))
	wait_for_retry(state)
end

function tests.a_beetle_is_flattened_from_above(state: types.State)
	local frog = bot.enter(state, "scenes/meadow", position(67, 4))
	bot.stomp(state)
	assert(frog.velocity.y > 0 and state.tumbles == 0, "the frog should bounce off unhurt")
end

function tests.a_crumbling_ledge_falls(state: types.State)
	local frog = bot.enter(state, "scenes/meadow", position(91.5, 8))
	test.step(20)
	test.expect(frog.position.y, 8, 0.05)
	test.step(80)
	assert(frog.data.is_wet, "the frog should be in the pond")
end

function tests.the_sunset_leaves_a_slow_frog_behind(state: types.State)
	bot.enter(state, "scenes/sunset")
	wait_for_retry(state)
end

function tests.the_pause_holds_the_scroll_and_the_clock(state: types.State)
	bot.enter(state, "scenes/sunset")
	test.press("pause")
	local before = { view = camera.view.from, ticks = state.played_ticks }
	test.step(20)
	test.expect({ view = camera.view.from, ticks = state.played_ticks }, before)
	test.send("music_volume", 0.3)
	test.expect(sound.volume("music"), 0.3, 0.001)
	test.click("Resume")
	test.expect(time.paused, false)
end

function tests.the_pause_menu_leads_back_to_the_title(state: types.State)
	bot.enter(state, "scenes/meadow")
	test.press("pause")
	test.click("Back to title")
	test.step(2)
	test.expect(scene.current, "scenes/title")
	test.expect(time.paused, false)
end

function tests.the_title_starts_the_meadow(_state: types.State)
	test.step()
	test.click("Play")
	bot.wait_for_scene("scenes/meadow")
	test.expect_text("Clover Meadow")
end

return tests
