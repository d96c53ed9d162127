--!strict
-- A whole game, with no teleporting.

local bot = require("./support/bot")
local kit = require("kit")
local records = require("records")
local types = require("types")

local function done(state: types.State, id: string): () -> boolean
	return function()
		return state.progress[id] ~= nil
	end
end

local function play_with_toys(state: types.State, body: Entity)
	bot.go(body, 0, 2)
	bot.go(body, 5, 7, done(state, "dummy"))
	bot.go(body, 0, 10)
	bot.go(body, -3.5, 10, done(state, "box"))
	bot.go(body, -4, 8)
	bot.go(body, -9, 7)
	test.step_until(done(state, "turntable"))
end

local function visit_den(state: types.State, body: Entity)
	bot.go(body, -22.3, 10.5)
	bot.go(body, -22.3, 5.6)
	test.hold("crouch", 1)
	bot.go(body, -22.5, 2.4, done(state, "den"))
	bot.go(body, -22.1, 5.6)
	test.hold("crouch", 0)
	bot.go(body, -22.1, 10.5)
end

local function cross_and_dive(state: types.State, body: Entity)
	bot.go(body, -18, 10)
	bot.go(body, -16, 7)
	bot.go(body, -16, -2)
	bot.go(body, -16, -16, done(state, "bridge"))
	bot.go(body, -19, -12)
	bot.go(body, -19, -9)
	test.hold("crouch", 1)
	test.step_until(done(state, "dive"))
	test.hold("crouch", 0)
	bot.go(body, -13, -12)
	bot.go(body, -11, -12)
	bot.go(body, -11, -3)
end

local function take_lift(state: types.State, body: Entity)
	local lift = bot.named("lift")
	local function wait_for_lift(height_m: number)
		test.step_until(function()
			return math.abs(lift.position.y - kit.at(0, height_m, 0).y) < 0.15
		end)
	end
	bot.go(body, -8, -3)
	bot.go(body, -3, -16)
	wait_for_lift(0)
	bot.go(body, -3, -18.4)
	wait_for_lift(6.9)
	bot.go(body, -3, -22, done(state, "lift"))
	bot.go(body, 9, -20)
end

local function drive_track(body: Entity)
	local car = bot.named("car")
	bot.go(body, 12, 10)
	test.press("use")
	bot.drive(car, 14, -12, 9)
	bot.drive(car, 21, -19, 6)
	bot.drive(car, 28, -14, 6)
	bot.drive(car, 28, -6, 9)
	bot.drive(car, 28, 5, 11)
end

local tests = {}

function tests.every_challenge_can_be_done(state: types.State)
	local body = bot.begin(state)
	test.hold("run", 1)
	play_with_toys(state, body)
	visit_den(state, body)
	cross_and_dive(state, body)
	take_lift(state, body)
	drive_track(body)
	test.expect(state.phase, "finale")
	test.expect(records.best(), { name = "Player 1", ticks = state.played_ticks })
	test.expect_text("A new best time!")
	test.click("Keep playing")
	test.expect(state.phase, "won")
end

return tests
