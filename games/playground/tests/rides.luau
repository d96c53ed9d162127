--!strict
-- What carries a hero.

local bot = require("./support/bot")
local kit = require("kit")
local types = require("types")

local tests = {}

function tests.the_stairs_need_no_jump(state: types.State)
	local body = bot.begin(state)
	body.position = kit.at(-16, 0, 6.5)
	bot.go(body, -16, -1)
	test.expect(body.position.y, kit.at(0, 3, 0).y, 0.05)
end

function tests.the_lift_carries_a_hero_up(state: types.State)
	local body = bot.begin(state)
	body.position = kit.at(-3, 0.1, -18.4)
	test.step(300)
	test.expect(body.position, kit.at(-3, 7, -18.4), 0.05)
end

function tests.the_turntable_carries_a_hero_round(state: types.State)
	local body = bot.begin(state)
	body.position = kit.at(-7, 0.25, 7)
	-- A quarter of a turn, at 75 degrees a second.
	test.step(72)
	test.expect(body.position, kit.at(-9, 0.25, 5), 0.15)
end

return tests
