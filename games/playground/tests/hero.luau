--!strict
-- Getting about on foot.

local bot = require("./support/bot")
local kit = require("kit")
local types = require("types")

local tests = {}

function tests.runs_and_jumps_with_the_right_clips(state: types.State)
	local body = bot.begin(state)
	test.hold("right", 1)
	test.hold("run", 1)
	test.step(20)
	test.expect(body.velocity, vector.create(6.5, 0, 0), 0.01)
	assert(animation.time_s(body, "run"), "it should be running")
	test.press("jump")
	test.step(25)
	assert(
		body.position.y > kit.at(0, 1.2, 0).y and animation.time_s(body, "jump"),
		"it should be in the air"
	)
end

function tests.the_view_switches_to_first_person_and_back(state: types.State)
	local body = bot.begin(state)
	test.press("view")
	test.expect(camera.position, body.position + vector.create(0, 1.7, 0), 0.1)
	test.press("jump")
	test.press("view")
	assert(camera.position:distance(body.position) > 4, "the camera should be behind")
end

function tests.pushes_a_ball(state: types.State)
	local body, ball = bot.begin(state), bot.named("ball")
	body.position = kit.at(0, 0, 7.5)
	test.hold("forward", 1)
	test.step(40)
	assert(ball.velocity.z < -2, "the ball should roll away")
end

function tests.only_a_crouch_gets_under_the_dens_roof(state: types.State)
	local body = bot.begin(state)
	body.position = kit.at(-22.5, 0, 5.6)
	test.hold("forward", 1)
	test.step(20)
	test.expect(body.position, kit.at(-22.5, 0, 5.3), 0.1)
	test.hold("crouch", 1)
	test.step(40)
	assert(body.position.z < kit.at(0, 0, 4.7).z, "it should be under the roof")
end

function tests.swims_and_wades_out_of_the_pool(state: types.State)
	local body = bot.begin(state)
	body.position = kit.at(-11, -2.3, -11)
	test.step(10)
	assert(body.swimming and animation.time_s(body, "swim"), "it should be swimming")
	bot.go(body, -11, -3)
	test.expect(body.position.y, kit.at(0, 0, 0).y, 0.05)
end

function tests.a_second_player_has_their_own_hero_and_camera(state: types.State)
	local first = bot.begin(state)
	local before = first.position
	test.hold("joined", 1, 2)
	test.hold("right", 1, 2)
	test.step(20)
	test.press("view", 2)
	local second = state.heroes[2]
	assert(
		second.body.position.x > before.x + 2 and second.is_first_person,
		"the second player should have obeyed"
	)
	test.expect(first.position, before, 0.001)
	assert(camera.position:distance(before) > 4, "the first camera should have stayed behind")
	test.hold("joined", 0, 2)
	test.step()
	test.expect(#world.find { tag = "hero" }, 1)
end

return tests
