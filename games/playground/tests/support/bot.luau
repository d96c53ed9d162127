--!strict
-- Plays as the first player does, by actions alone.

local kit = require("kit")
local types = require("types")

local LEVEL = vector.create(1, 0, 1)

local bot = {}

function bot.named(name: string): Entity
	return world.find({ name = name })[1]
end

-- Skips the opening, and returns the hero's body.
function bot.begin(state: types.State): Entity
	test.press("jump")
	test.step(2)
	return state.heroes[1].body
end

local function push_stick(way: vector)
	test.hold("right", vector.dot(way, camera.heading(1, 0)))
	test.hold("forward", vector.dot(way, camera.heading(0, 1)))
end

function bot.stop()
	push_stick(vector.zero)
end

-- Heads for a place until it is there, or until `is_done`.
function bot.go(body: Entity, x: number, z: number, is_done: (() -> boolean)?)
	test.step_until(function()
		local way = (kit.at(x, 0, z) - body.position) * LEVEL
		local distance_m = vector.magnitude(way)
		push_stick(way / math.max(distance_m, 0.8))
		return distance_m < 0.3 or (is_done ~= nil and is_done())
	end)
	bot.stop()
end

function bot.drive(car: Entity, x: number, z: number, speed: number)
	test.step_until(function()
		local way = car.rotation:inverse() * ((kit.at(x, 0, z) - car.position) * LEVEL)
		test.hold("right", math.clamp(2.5 * math.atan2(way.x, -way.z), -1, 1))
		test.hold("forward", math.clamp(speed - vector.magnitude(car.velocity), -1, 1))
		return vector.magnitude(way) < 2
	end)
	bot.stop()
end

return bot
