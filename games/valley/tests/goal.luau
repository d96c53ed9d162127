--!strict

local pilot = require("./support/pilot")
local stage = require("./support/stage")
local types = require("../types")

local tests = {}

function tests.the_game_can_be_won_by_playing_it(state: types.State)
	while not state.finished_tick do
		assert(time.elapsed_s < 240, `only {state.lit} cairns were lit`)
		pilot.act(state)
	end
	test.expect(state.lit, 5)
	test.expect_text("Every cairn is lit")
	test.expect(profile.best_s, state.finished_s)
end

function tests.a_cairn_takes_one_bundle_and_lowers_the_sun(state: types.State)
	local entity, hero = stage.meadow(state)
	stage.beside(entity, state.cairns[1])
	test.press("interact")
	test.expect(hero.act, nil)
	test.expect_text("Needs firewood")
	stage.give(hero, "firewood", 2)
	test.press("interact")
	test.step(90)
	test.expect({ state.lit, hero.slots[1].count }, { 1, 1 })
	assert(state.cairns[1].flame and state.dusk > 0)
end

function tests.a_slower_win_leaves_the_best_time(state: types.State)
	local entity, hero = stage.meadow(state)
	profile.best_s, state.lit = 0.5, 4
	stage.give(hero, "firewood")
	stage.beside(entity, state.cairns[1])
	test.press("interact")
	test.step(90)
	assert(state.finished_s)
	test.expect(profile.best_s, 0.5)
end

return tests
