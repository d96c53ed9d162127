--!strict
-- A whole game, with no teleporting.

local bot = require("./support/bot")
local types = require("types")

local function fetch_key(state: types.State)
	bot.walk(state, { { 4, 36 }, { 0, 30 }, { 0, 13 } })
	test.expect_text("Nobody keeps the gate")
	bot.walk(state, { { 0, 8 }, { 17.4, 2.4 }, { 6, 1 }, { 11, -4 }, { 13.1, -6.1 } })
	test.expect_text("The storeroom")
	test.expect(state.goal, "door")
end

local function enter_keep(state: types.State)
	bot.walk(state, { { 6, 1 }, { 2, -1 }, { 2, -7 }, { -3, -7 }, { -3.6, -12.6 }, { -8.5, -12.6 } })
	bot.walk(state, { { -3.6, -12.6 }, { -2, -6 }, { -2, 0 }, { -8, 4 }, { -11, 4 }, { -11, 0.8 } })
	test.press("use")
	test.step(70)
	bot.walk(state, { { -11, -3 }, { -13.8, -5 } })
	test.expect_text("The great hall")
end

local function raise_portcullis(state: types.State)
	bot.walk(state, { { -9, -0.9 }, { -6.7, -0.8 }, { -6.7, -9.3 }, { -15.2, -9.3 }, { -15.2, -6 } })
	test.expect_text("The library")
	bot.walk(state, { { -12, -5.8 }, { -9, -5.4 }, { -7.2, -7 } })
	test.expect_text("Pull the lever")
	test.press("use")
	test.step(150)
end

local function climb_to_beacon(state: types.State)
	bot.walk(state, { { -7.2, -5 }, { 8.8, -5 } })
	test.expect_text("The guardroom")
	local stair = {}
	for corner = 0, 7 do
		local angle = math.rad(157.5 - 45 * corner)
		table.insert(stair, { 12 + 3.5 * math.cos(angle), -5 - 3.5 * math.sin(angle) })
	end
	bot.walk(state, stair)
	bot.walk(state, { { 9, -5 }, { 12, -6.8 }, { 13.8, -6.8 }, { 14.9, -7.9 }, { 13.3, -6.3 } })
	test.expect_text("The beacon tower")
	test.press("use")
end

local tests = {}

function tests.the_game_can_be_won_and_played_again(state: types.State)
	test.hold("run", 1)
	fetch_key(state)
	enter_keep(state)
	raise_portcullis(state)
	climb_to_beacon(state)
	test.step_until(function()
		return state.goal == "won"
	end)
	test.expect_text("you found 5 of 5 goblets")
	test.click("Play again")
	test.expect(state.goal, "key")
end

return tests
