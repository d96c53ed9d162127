--!strict
-- The magic box, the ragdoll and the joints.

local bot = require("./support/bot")
local kit = require("kit")
local types = require("types")

local tests = {}

function tests.the_magic_box_makes_at_most_one_box_in_five_seconds(state: types.State)
	local body = bot.begin(state)
	local function touch(): { Entity }
		body.position = kit.at(-3.5, 0, 11.2)
		test.hold("forward", 1)
		test.step(15)
		bot.stop()
		return world.find { tag = "conjured" }
	end
	test.expect(#touch(), 1)
	test.step(265)
	test.expect(#touch(), 1)
	test.step(20)
	local boxes = touch()
	test.expect(#boxes, 2)
	assert(math.abs(boxes[1].position.x - boxes[2].position.x) > 0.1, "each should have its own place")
end

function tests.the_dummy_falls_limp_and_gets_up(state: types.State)
	local body, dummy = bot.begin(state), bot.named("dummy")
	local function head_m(): number
		return animation.bone_position(dummy, "head").y - kit.at(0, 0, 0).y
	end
	body.position = kit.at(5, 0, 9)
	test.hold("run", 1)
	bot.go(body, 5, 7, function()
		return animation.is_ragdoll(dummy)
	end)
	test.step(120)
	test.expect(head_m(), 0.2, 0.3)
	test.step(150)
	test.expect(head_m(), 1.5, 0.2)
end

function tests.a_ball_comes_back_from_the_pool()
	local ball = bot.named("ball")
	ball.position = kit.at(-19, -0.4, -9)
	test.step_until(function()
		return ball.position:distance(ball.data.home) < 0.1
	end, 200)
end

function tests.the_door_swings_on_its_hinge(state: types.State)
	local body, door = bot.begin(state), bot.named("door")
	body.position = kit.at(-22.3, 0, 9.5)
	bot.go(body, -22.3, 7)
	assert(door.rotation.yaw_deg > 45, "the door should be open")
	test.expect(door.position:distance(kit.at(-23.3, 1.12, 8.8)), 0.8, 0.02)
end

function tests.a_hero_outweighs_the_crate_on_the_seesaw(state: types.State)
	local body, seesaw = bot.begin(state), bot.named("seesaw")
	test.step(60)
	assert(seesaw.rotation.roll_deg > 3, "the crate's end should be down")
	body.position = kit.at(-12.5, 1.4, 14)
	test.step_until(function()
		return seesaw.rotation.roll_deg < -8
	end, 120)
end

function tests.the_wrecking_ball_swings_at_the_end_of_its_rod()
	local ball = bot.named("wrecking ball")
	test.step(60)
	test.expect(ball.position:distance(kit.at(4, 5.5, -13)), 4.4, 0.02)
	assert(ball.position.z > kit.at(0, 0, -12).z, "it should have swung out")
end

return tests
