--!strict
-- The level's parts, one at a time.

local bot = require("./support/bot")
local types = require("types")

local NORTH, EAST, SOUTH = vector.create(0, 0, -1), vector.create(1, 0, 0), vector.create(0, 0, 1)

local tests = {}

function tests.each_tower_holds_two_rooms(state: types.State)
	test.expect(#state.castle:nodes { role = "room" }, 6)
	local places: { [string]: Position } = {
		room_hall = position(-11, 2, -5),
		room_library = position(-11, 12, -5),
		room_west = position(-11, 20, -5),
		room_store = position(12, 2, -5),
		room_guardroom = position(12, 12, -5),
		room_east = position(12, 22, -5),
	}
	for name, place in places do
		test.expect(world.room_at(place), name)
	end
	test.expect(state.hero.room, nil)
end

function tests.the_hall_takes_in_its_doorstep_but_not_the_court_beside_it()
	test.expect(world.room_at(position(-11, 1, 1.5)), "room_hall")
	test.expect(world.room_at(position(-13.5, 1, 1.5)), "room_west")
end

function tests.the_keep_is_locked_without_the_key(state: types.State)
	state.hero.position = position(-11, 0, 4)
	bot.push(NORTH)
	test.press("use")
	test.expect_text("It is locked.")
	bot.push(NORTH)
	assert(state.hero.position.z > 0, "the door should have stayed shut")
end

function tests.the_portcullis_bars_the_bridge(state: types.State)
	state.hero.position = position(-8, 10.2, -5)
	bot.push(EAST)
	test.expect(state.hero.position, position(-6, 10.2, -5), 0.2)
end

function tests.one_can_swim_in_the_moat_and_wade_out(state: types.State)
	state.hero.position = position(-12, 0, 19)
	test.step(90)
	test.expect_text("The moat")
	for _ = 1, 3 do
		bot.push(SOUTH)
	end
	assert(state.hero.on_ground and state.hero.position.y > -0.3, "the hero should be on the bank")
end

function tests.a_barrel_floats_in_the_moat()
	local barrel = world.find({ near = position(8, -1, 20) })[1]
	test.step(300)
	test.expect(barrel.body, "dynamic")
	test.expect(barrel.position.y, -0.4, 0.3)
end

return tests
