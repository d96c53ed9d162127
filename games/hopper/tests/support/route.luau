--!strict
-- The way from the title screen to the ending.

local bot = require("./bot")
local types = require("types")

type State = types.State

local route = {}

local function cross_beam(state: State, name: string)
	local beam = bot.named(name)
	-- It is to be nearly level when the frog lands, most of a second from now.
	bot.wait(state, function()
		local tilt_deg = (beam.rotation.roll_deg + beam.spin.z * 0.8 + 90) % 180 - 90
		return math.abs(tilt_deg) < 30
	end)
	bot.board(state, beam)
end

function route.meadow(state: State)
	bot.run(state, 14.5)
	bot.hop(state, 19, 5)
	bot.run(state, 25)
	bot.hop(state, 29, 6)
	bot.run(state, 32.7)
	bot.stomp(state)
	bot.run(state, 38.5)
	bot.hop(state, 43, 8)
	bot.run(state, 55)
	local raft = bot.named("pond raft")
	bot.wait(state, function()
		return raft.position.x < 58.5
	end)
	bot.run(state, 58)
	bot.wait(state, function()
		return raft.position.x > 63.5
	end)
	bot.run(state, 67)
	bot.stomp(state)
	bot.run(state, 73)
	bot.bounce(state, 79)
	bot.run(state, 88.5)
	bot.hop(state, 91.5, 8)
	bot.hop(state, 95.5, 7)
	bot.hop(state, 98.5, 6)
	bot.stomp(state)
	bot.run(state, 106.5)
	bot.climb(state, 12)
	bot.run(state, 115.5)
end

function route.cave(state: State)
	bot.run(state, 16.5)
	bot.hop(state, 21, 6)
	bot.run(state, 22.7)
	bot.hop(state, 26.5, 6)
	bot.hop(state, 30.5, 6)
	bot.hop(state, 35, 6)
	bot.stomp(state)
	bot.run(state, 44.5)
	bot.climb(state, 12)
	bot.run(state, 46)
	bot.stomp(state)
	bot.run(state, 56.5)
	bot.hold("forward", -1)
	bot.wait(state, function()
		return state.frog.position.y < 11
	end)
	bot.hold("forward", 0)
	bot.run(state, 66.5)
	cross_beam(state, "beam")
	bot.run(state, 73.5)
	bot.hop(state, 78, 6)
	bot.run(state, 81.5)
	bot.hop(state, 84.5, 5)
	local lift = bot.named("lift")
	bot.wait(state, function()
		return lift.position.y < 5.6
	end)
	bot.board(state, lift)
	bot.wait(state, function()
		return lift.position.y > 11.9
	end)
	bot.hop(state, 93, 12)
	bot.stomp(state)
	bot.run(state, 106.5)
	bot.hop(state, 111.5, 8)
	bot.run(state, 115.5)
end

-- The frog outruns the screen, so it waits for room before each leap.
local function wait_to_see(state: State, x: number)
	bot.wait(state, function()
		return camera.view.to.x > x
	end)
end

function route.sunset(state: State)
	bot.run(state, 13.5)
	bot.hop(state, 18, 4)
	bot.run(state, 20.5)
	bot.hop(state, 25, 6)
	bot.run(state, 27.5)
	wait_to_see(state, 36)
	bot.hop(state, 30.5, 6)
	bot.hop(state, 34.5, 6)
	bot.hop(state, 37.5, 5)
	wait_to_see(state, 45)
	bot.stomp(state)
	bot.run(state, 44.5)
	wait_to_see(state, 53)
	bot.bounce(state, 53.7)
	bot.run(state, 62.5)
	wait_to_see(state, 70)
	cross_beam(state, "first beam")
	bot.hop(state, 73, 6)
	bot.run(state, 76.5)
	local ferry = bot.named("ferry")
	bot.wait(state, function()
		return ferry.position.x < 80.5 and camera.view.to.x > 81
	end)
	bot.board(state, ferry)
	bot.wait(state, function()
		return ferry.position.x > 84.5
	end)
	bot.hop(state, 89, 5)
	bot.run(state, 92.5)
	wait_to_see(state, 100)
	bot.hop(state, 96.5, 7)
	bot.hop(state, 101, 5)
	wait_to_see(state, 109)
	bot.stomp(state)
	bot.run(state, 108.5)
	wait_to_see(state, 124)
	bot.hop(state, 111.5, 5)
	bot.hop(state, 115.5, 6)
	bot.hop(state, 119.5, 7)
	bot.board(state, bot.named("second beam"))
	bot.bounce(state, 138)
	bot.run(state, 150.5)
end

function route.win(state: State)
	test.step(30)
	bot.hold("play", 1)
	test.step()
	bot.hold("play", 0)
	bot.wait_for_scene("scenes/meadow")
	route.meadow(state)
	bot.hold("right", 0)
	bot.wait_for_scene("scenes/cave")
	route.cave(state)
	bot.hold("right", 0)
	bot.wait_for_scene("scenes/sunset")
	route.sunset(state)
	bot.hold("right", 0)
	bot.wait_for_scene("scenes/ending")
end

return route
