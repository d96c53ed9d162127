--!strict
-- How the frog handles.

local bot = require("./support/bot")
local types = require("types")

local MEADOW = "scenes/meadow"

-- Runs until the frog stops rising, and returns its height.
local function peak(frog: Entity): number
	test.step_until(function()
		return frog.velocity.y <= 0
	end)
	return frog.position.y
end

local function jump(frog: Entity): number
	test.hold("jump", 1)
	test.step()
	local top = peak(frog)
	test.hold("jump", 0)
	test.step()
	return top
end

local tests = {}

function tests.a_tap_jumps_lower_than_a_hold(state: types.State)
	local frog = bot.enter(state, MEADOW)
	test.press("jump")
	assert(peak(frog) < 4, "a tap should clear less than a tile")
	test.step(30)
	test.expect(jump(frog), 3 + 14.5 ^ 2 / 80, 0.2)
end

function tests.there_is_one_more_jump_in_the_air(state: types.State)
	local frog = bot.enter(state, MEADOW)
	local first, second, third = jump(frog), jump(frog), jump(frog)
	assert(second > first + 2 and third <= second, "only the second press should lift it")
end

function tests.a_late_jump_off_a_ledge_is_still_the_first(state: types.State)
	local frog = bot.enter(state, MEADOW, position(31, 6))
	test.hold("right", 1)
	test.step_until(function()
		return not frog.on_ground
	end)
	test.hold("right", 0)
	test.step(3)
	local first = jump(frog)
	assert(jump(frog) > first + 2, "the jump in the air should be left")
end

function tests.an_early_jump_is_made_on_landing(state: types.State)
	local frog = bot.enter(state, MEADOW)
	jump(frog)
	jump(frog)
	test.step_until(function()
		return frog.position.y < 4
	end)
	test.hold("jump", 1)
	test.step(12)
	assert(frog.velocity.y > 0, "it should be rising again")
end

function tests.it_keeps_its_feet_on_a_slope(state: types.State)
	local frog = bot.enter(state, MEADOW, position(46, 8))
	test.hold("right", 1)
	test.step_until(function()
		assert(frog.on_ground, "it should not skip down the hill")
		return frog.position.x > 55
	end)
end

function tests.it_jumps_up_through_planks_and_drops_down_again(state: types.State)
	local frog = bot.enter(state, MEADOW, position(55.5, 4))
	bot.hop(state, 55.5, 8)
	test.expect(frog.position.y, 8, 0.05)
	test.hold("forward", -1)
	test.step(40)
	test.expect(frog.position.y, 4, 0.05)
end

function tests.it_climbs_a_ladder(state: types.State)
	local frog = bot.enter(state, MEADOW, position(106.5, 6))
	test.hold("forward", 1)
	test.step(20)
	assert(frog.climbing and animation.time_s(frog, "climb"), "it should be climbing")
	test.step(80)
	test.expect(frog.position.y, 12, 0.05)
end

function tests.a_raft_carries_it(state: types.State)
	local frog = bot.enter(state, MEADOW, position(58, 4.3))
	test.step(150)
	test.expect(frog.position, bot.named("pond raft").position, 0.1)
	assert(frog.position.x > 62, "the raft should have crossed")
end

return tests
