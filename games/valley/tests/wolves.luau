--!strict

local stage = require("./support/stage")
local types = require("../types")

local tests = {}

function tests.a_wolf_that_sees_nobody_wanders_near_home(state: types.State)
	local wolf = stage.wolf(stage.meadow(state), -30)
	local home = wolf.position
	test.step(120)
	local strayed_m = wolf.position:distance(home)
	assert(wolf.data.mood == "wander" and strayed_m > 0.3 and strayed_m < 8)
end

function tests.a_wolf_chases_and_bites(state: types.State)
	local entity, hero = stage.meadow(state)
	stage.wolf(entity, 8)
	test.step_until(function()
		return hero.hearts == 4
	end, 180)
end

function tests.three_blows_leave_a_wolf_limp(state: types.State)
	local entity, hero = stage.meadow(state)
	stage.give(hero, "staff")
	local wolf = stage.wolf(entity, 4)
	for health = 2, 0, -1 do
		test.step_until(function()
			return not hero.act and wolf.data.mood ~= "reel" and wolf.position:distance(entity.position) < 3
		end)
		test.press("use")
		test.step(15)
		test.expect(wolf.data.health, health)
	end
	test.step(90)
	assert(animation.is_ragdoll(wolf))
	local head = animation.bone_position(wolf, "head")
	test.expect(head.y - terrain.height(head.x, head.z), 0.2, 0.3)
end

function tests.a_torch_keeps_wolves_off_until_it_is_put_away(state: types.State)
	local entity, hero = stage.meadow(state)
	stage.give(hero, "torch")
	local wolf = stage.wolf(entity, 8)
	for _ = 1, 180 do
		test.step()
		assert(wolf.position:distance(entity.position) > 3)
	end
	test.expect(wolf.data.mood, "afraid")
	test.press("slot_2")
	test.step_until(function()
		return hero.hearts < 5
	end, 180)
end

return tests
