--!strict

local aboard = require("play/aboard")
local autopilot = require("flight/autopilot")
local bot = require("./support/bot")
local ease = require("ease")
local galaxy = require("cosmos/galaxy")
local must = require("must")
local scenes = require("./support/scenes")
local types = require("types")

type State = types.State

local function expect_landed_at(state: State, planet: Planet, x: number)
	scenes.wait_for_landing(state)
	test.expect(must(state.planet).id, planet.id)
	test.expect(ease.wrapped(state.ship.body.position.x - x, planet.around_m), 0, 0.5)
	test.expect({ camera.bend, camera.zoom, camera.roll_deg }, { 0, 1, 0 })
end

-- Where the ship is on the screen, in metres at a zoom of 1.
local function on_screen(state: State): vector
	local offset = state.ship.body.position - camera.position
	return rotation { roll_deg = -camera.roll_deg } * offset * camera.zoom
end

local tests = {}

function tests.the_ship_lands_where_the_player_clicks(state: State)
	scenes.land(state)
	scenes.reach_space(state)
	test.step(120)
	local aim = { planet = state.home.planet, x = state.home.x + 140 }
	bot.point(autopilot.place(aim, 0))
	bot.press("work")
	local x = must(state.ship.course).x
	test.expect(ease.wrapped(x - aim.x, aim.planet.around_m), 0, 4)
	expect_landed_at(state, aim.planet, x)
end

function tests.the_ship_lands_on_any_side_of_another_planet(state: State)
	scenes.land(state)
	for i, x in { 0.5, 300.5 } do
		local planet = galaxy.home().planets[1 + i]
		scenes.board(state)
		state.ship.course = { planet = planet, x = x }
		expect_landed_at(state, planet, x)
	end
end

function tests.the_picture_never_jumps(state: State)
	scenes.land(state)
	scenes.board(state)
	test.press("slot_2")
	while true do
		local place, zoom, heading_deg =
			on_screen(state), camera.zoom, state.ship.heading_deg - camera.roll_deg
		test.step()
		if state.hero then
			break
		end
		test.expect(on_screen(state), place, 0.5)
		test.expect(camera.zoom / zoom, 1, 0.04)
		test.expect(ease.wrapped(state.ship.heading_deg - camera.roll_deg - heading_deg, 360), 0, 10)
	end
end

function tests.another_star_can_be_reached_and_only_its_planet_is_kept(state: State)
	scenes.land(state)
	scenes.board(state)
	local slot = #galaxy.home().planets + 1
	local planet = aboard.destinations(state)[slot]
	test.press(`slot_{slot}`)
	expect_landed_at(state, planet, must(state.ship.course).x)
	test.expect(state.loaded[state.home.planet.id], nil)
end

function tests.the_ship_stays_shut_without_fuel(state: State)
	scenes.land(state)
	test.press("use")
	test.expect_text("The ship needs 12 more fuel")
end

return tests
