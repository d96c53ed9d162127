--!strict

local earth = require("../earth")
local ground = require("../ground")
local items = require("../items")
local stage = require("./support/stage")
local types = require("../types")

local tests = {}

local function ahead(entity: Entity): Position
	return ground.under(entity.position + ground.facing(entity) * 1.7)
end

local function work(action: string, ticks: number)
	test.hold(action, 1)
	test.step(ticks)
	test.hold(action, 0)
	test.step(40)
end

-- How far the ground has sunk since `place` was on it.
local function depth_m(place: Position): number
	return place.y - terrain.height(place.x, place.z)
end

local function expect_at_bottom(item: Entity, pit: Position)
	local bottom = earth.lowest_round(pit, 0.5)
	assert(item.position:distance(bottom) < 0.8, `{item.position} is far from {bottom}`)
	assert(depth_m(item.position) > 0, "it should not be buried")
end

function tests.a_stroke_digs_a_little_and_piling_puts_it_back(state: types.State)
	local pit = ahead((stage.meadow(state)))
	test.expect_text("Dig")
	work("dig", 1)
	test.expect(depth_m(pit), 0.22, 0.03)
	work("pile", 1)
	test.expect(depth_m(pit), 0, 0.03)
end

function tests.the_hero_can_walk_out_of_the_deepest_pit(state: types.State)
	local entity = stage.meadow(state)
	local pit = ahead(entity)
	work("dig", 400)
	test.expect_text("no deeper")
	entity.position = ground.under(pit)
	test.hold("forward", 1)
	test.step(120)
	assert(entity.position:distance(pit) > 4)
end

function tests.piling_buries_nothing(state: types.State)
	local entity = stage.meadow(state)
	local heap = ahead(entity)
	local apple = items.place("apple", heap)
	work("pile", 400)
	assert(depth_m(heap) < -1)
	assert(depth_m(apple.position) > 0)
	test.expect(depth_m(entity.position), 0, 0.2)
end

function tests.what_lies_on_the_ground_sinks_with_it(state: types.State)
	local entity = stage.meadow(state)
	local pit = ahead(entity)
	local apple = items.place("apple", pit + vector.create(1, 0, 0))
	work("dig", 200)
	expect_at_bottom(apple, pit)
end

function tests.a_cairn_and_its_fire_sink_with_the_ground(state: types.State)
	local entity, hero = stage.meadow(state)
	local cairn = state.cairns[1]
	stage.give(hero, "firewood")
	stage.beside(entity, cairn)
	work("interact", 60)
	local flame = cairn.flame :: Entity
	local before = cairn.stones.position
	local top = flame.position - before
	work("dig", 120)
	assert(cairn.stones.position.y < before.y - 0.5 and depth_m(cairn.stones.position) <= 0)
	test.expect(flame.position - cairn.stones.position, top, 0.001)
end

function tests.a_pit_and_what_is_in_it_outlast_a_journey_and_a_save(state: types.State)
	local entity, hero = stage.meadow(state)
	local pit, brink = ahead(entity), entity.position
	work("dig", 200)
	local dug_m = depth_m(pit)
	assert(dug_m > 1)
	stage.give(hero, "apple")
	test.press("drop")
	test.step(120)
	expect_at_bottom(items.near(pit, 4)[1], pit)

	entity.position = ground.at(pit.x + 100000, pit.z)
	test.step(30)
	app.save { slot = "far" }
	test.step()
	-- Only the load can bring the pit back.
	terrain.revert { at = pit, radius_m = 10 }
	test.expect(depth_m(pit), 0, 0.01)
	assert(app.load("far"))
	test.step()

	entity = state.heroes[1]
	assert(entity.position:distance(pit) > 99000)
	entity.position = ground.under(brink)
	test.step(30)
	test.expect(depth_m(pit), dug_m)
	local apple = items.near(pit, 4)[1]
	test.expect(apple.data.kind, "apple")
	expect_at_bottom(apple, pit)
	-- The feet find it too.
	entity.position = pit
	test.step(60)
	assert(entity.on_ground and entity.position.y < pit.y - 1)
	test.press("interact")
	assert(not apple.exists)
end

return tests
