--!strict

local stage = require("./support/stage")
local types = require("../types")

local tests = {}

function tests.the_menu_holds_the_world_until_resumed(state: types.State)
	local wolf = stage.wolf(stage.meadow(state), 8)
	test.press("menu")
	local seconds, place = time.elapsed_s, wolf.position
	test.step(20)
	assert(time.elapsed_s == seconds and wolf.position == place)
	test.click("Resume")
	assert(not time.paused)
end

function tests.the_volume_outlasts_a_new_game(state: types.State)
	local _, hero = stage.meadow(state)
	stage.give(hero, "staff")
	test.press("menu")
	test.send("volume_music", 0)
	test.click("New game")
	test.step()
	test.expect(state.heroes[1].data.slots[1].count, 0)
	test.expect(sound.volume("music"), 0)
end

function tests.loading_goes_back_to_the_save(state: types.State)
	local _, hero = stage.meadow(state)
	stage.give(hero, "torch")
	test.press("menu")
	test.click("Save")
	test.press("drop")
	test.press("menu")
	test.send("volume_music", 0.5)
	test.click("Load")
	test.step(2)
	test.expect(sound.volume("music"), 0.5)
	test.expect(state.heroes[1].data.held.data.kind, "torch")
	assert(not time.paused)
end

return tests
