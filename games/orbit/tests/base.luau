--!strict
-- Buildings and rooms, in the running game.

local doors = require("play/doors")
local ground = require("cosmos/ground")
local items = require("factory/items")
local must = require("must")
local rooms = require("base/rooms")
local scenes = require("./support/scenes")
local sites = require("base/sites")
local types = require("types")
local works = require("factory/works")

type State = types.State

local IRON = items.NUMBERS.iron

local function in_crate(state: State, workshop: types.Site): number
	return works.count(state.factory, must(workshop.room).depot, works.tally())[IRON]
end

local tests = {}

function tests.a_factory_makes_the_same_watched_or_not(state: State)
	scenes.land(state)
	local workshop = scenes.ironworks(state)
	test.step(900)
	-- A whole number of the drill's jobs.
	local function made_in_a_while(): number
		local before = in_crate(state, workshop)
		test.step(450)
		return in_crate(state, workshop) - before
	end

	doors.enter(state, workshop)
	test.expect(made_in_a_while(), 10)
	doors.leave(state, state.home.planet, workshop)
	test.expect(made_in_a_while(), 10)
	scenes.reach_space(state)
	test.expect(made_in_a_while(), 10)
	test.expect(camera.space, "main")
end

function tests.taking_everything_down_gives_everything_back(state: State)
	scenes.land(state)
	local workshop, planet = scenes.ironworks(state), state.home.planet
	test.step(900)
	local room = must(workshop.room)
	while not rooms.is_bare(room) do
		rooms.remove(state, room, room.pieces[#room.pieces])
	end
	for _, site in table.clone(sites.on(state, planet)) do
		sites.remove(state, planet, site)
	end
	test.step(300)
	for item, count in state.pack do
		test.expect(count, 50 + state.factory.made[item] - state.factory.used[item])
	end
	test.expect(state.factory.demand_kw, { 0 })
end

function tests.the_cursor_can_dig_without_a_mouse(state: State)
	scenes.land(state)
	test.expect_text("Dig stone  0/12")
	test.hold("aim_right", 1)
	test.step(15)
	test.hold("aim_right", 0)
	test.hold("aim_up", -1)
	test.step(12)
	test.hold("aim_up", 0)
	test.hold("work", 1)
	test.step(25)
	test.expect_text("Dig stone  1/12")
end

function tests.a_save_goes_on_as_the_game_did(state: State)
	scenes.land(state)
	local workshop, x = scenes.ironworks(state), math.floor(state.home.x) - 5
	local y = ground.top(x) - 1
	ground.dig(state, state.home.planet, x, y)
	doors.enter(state, workshop)
	test.step(700)
	test.press("pause")
	test.click("Save")
	test.step(400)
	local made, now = table.clone(state.factory.made), state.factory.now

	test.press("pause")
	test.click("Title screen")
	test.click("Continue")
	test.step(now - state.factory.now)
	test.expect(state.factory.made, made)
	test.expect(camera.space, must(must(state.workshop).room).space)
	test.press("use")
	test.expect(ground.top(x), y)
end

return tests
