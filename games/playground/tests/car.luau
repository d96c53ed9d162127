--!strict
-- Driving.

local bot = require("./support/bot")
local kit = require("kit")
local types = require("types")

local function get_in(state: types.State): (Entity, Entity)
	local body, car = bot.begin(state), bot.named("car")
	body.position = kit.at(12, 0, 10)
	test.press("use")
	return body, car
end

local tests = {}

function tests.it_drives_steers_brakes_and_lets_the_driver_out(state: types.State)
	local body, car = get_in(state)
	test.hold("forward", 1)
	test.step(60)
	assert(car.velocity.z < -5 and car.data.engine, "it should be under way, and heard")
	test.hold("right", 1)
	test.step(30)
	assert(car.rotation.yaw_deg < -15, "it should have turned right")
	bot.stop()
	test.hold("jump", 1)
	test.step(90)
	test.expect(car.velocity, vector.zero, 0.2)
	test.press("use")
	test.step(20)
	assert(body.on_ground and not body.parent and not car.data.engine, "the driver should be out")
	test.expect(body.position:distance(car.position), 1.8, 0.3)
end

function tests.it_comes_back_from_the_sea(state: types.State)
	local _, car = get_in(state)
	car.position = kit.at(40, -1, 0)
	test.step(180)
	test.expect(car.position, car.data.home, 0.2)
end

function tests.a_driver_who_leaves_frees_it(state: types.State)
	local body, car = bot.begin(state), bot.named("car")
	test.hold("joined", 1, 2)
	test.step()
	body.position, state.heroes[2].body.position = kit.at(12, 0, 10), kit.at(16, 0, 10)
	test.press("use", 2)
	test.press("use")
	test.expect(car.data.driver, state.heroes[2].body)
	test.hold("joined", 0, 2)
	test.step()
	test.press("use")
	test.expect(car.data.driver, body)
end

return tests
