--!strict

local cairns = require("../cairns")
local ground = require("../ground")
local stage = require("./support/stage")
local types = require("../types")

local tests = {}

function tests.the_clips_follow_the_body(state: types.State)
	local entity = stage.meadow(state)
	for _, gait in
		{ { stick = 0, clip = "idle" }, { stick = 0.4, clip = "walk" }, { stick = 1, clip = "run" } }
	do
		test.hold("forward", gait.stick)
		test.step(15)
		assert(animation.time_s(entity, gait.clip), gait.clip)
	end
	test.press("jump")
	test.step(5)
	assert(animation.time_s(entity, "jump") and not entity.on_ground)
end

function tests.a_swimmer_floats_with_empty_hands_and_wades_out(state: types.State)
	local entity, hero = stage.meadow(state)
	stage.give(hero, "torch")
	entity.position = position(-228, -0.5, -182)
	test.step(90)
	assert(entity.swimming and animation.time_s(entity, "swim") and not hero.held)
	test.expect(entity.position.y, -1.25, 0.15)
	test.hold("right", 1)
	test.step_until(function()
		return entity.on_ground and hero.held
	end)
end

function tests.the_fallen_wake_at_the_last_lit_cairn_after_a_fade(state: types.State)
	local entity, hero = stage.meadow(state)
	cairns.light(state, state.cairns[1])
	hero.hearts = 1
	events.emit("bitten", ground.facing(entity), entity)
	test.step(2)
	assert(animation.is_ragdoll(entity))
	test.step_until(function()
		return hero.hearts > 0
	end)
	test.expect({ hero.hearts, hero.darkness }, { 5, 1 })
	test.step(70)
	test.expect(entity.position, state.cairns[1].stones.position, 2.5)
	assert(hero.darkness == 0 and entity.on_ground and not animation.is_ragdoll(entity))
end

function tests.a_second_player_has_a_hero_and_a_pack_of_their_own(state: types.State)
	test.hold("joined", 1, 2)
	test.step()
	stage.give(state.heroes[2].data :: types.Hero, "apple")
	test.press("pack", 2)
	assert(not time.paused and state.heroes[2].data.held and not state.heroes[1].data.held)
	test.hold("joined", 0, 2)
	test.step()
	test.expect(state.heroes[2], nil)
end

return tests
