--!strict

local items = require("../items")
local pack = require("../pack")
local stage = require("./support/stage")
local types = require("../types")

local tests = {}

local function drag(from: number, to: number)
	test.hold("move_item.2", to)
	test.send("move_item", from)
end

function tests.every_kind_is_picked_up_carried_and_dropped(state: types.State)
	local entity, hero = stage.meadow(state)
	for kind in items.KINDS do
		local item = items.place(kind, entity.position)
		test.press("interact")
		local held = assert(hero.held)
		assert(not item.exists and held.blueprint == `blueprints/{kind}`)
		test.expect(held.position, animation.bone_position(entity, "hand.R"), 0.1)
		test.press("drop")
		assert(not held.exists and hero.slots[1].count == 0)
		test.step(60)
		local dropped = items.near(entity.position, 4)[1]
		test.expect(dropped.data.kind, kind)
		dropped:despawn()
	end
end

function tests.a_torch_burns_in_the_hand(state: types.State)
	local _, hero = stage.meadow(state)
	stage.give(hero, "torch")
	test.step(20)
	local torch = assert(hero.held)
	local flame = torch.children[1]
	assert(flame:has_tag("fire") and flame.position.y > torch.position.y + 0.3 and flame.scale.x > 0.2)
end

function tests.food_heals_and_is_not_wasted(state: types.State)
	local _, hero = stage.meadow(state)
	hero.hearts = 2
	stage.give(hero, "mushroom")
	stage.give(hero, "apple", 2)
	for _, meal in { { slot = 1, hearts = 4 }, { slot = 2, hearts = 5 }, { slot = 2, hearts = 5 } } do
		test.press(`slot_{meal.slot}`)
		test.press("use")
		test.step(60)
		test.expect(hero.hearts, meal.hearts)
	end
	test.expect({ hero.slots[1].count, hero.slots[2].count }, { 0, 1 })
end

function tests.a_full_pack_leaves_the_item_where_it_is(state: types.State)
	local entity, hero = stage.meadow(state)
	pack.add(hero.slots, "staff", #hero.slots)
	local apple = items.place("apple", entity.position)
	test.press("interact")
	assert(apple.exists and not pack.find(hero.slots, "apple"))
end

function tests.dragging_swaps_joins_and_discards(state: types.State)
	local entity, hero = stage.meadow(state)
	stage.give(hero, "staff")
	stage.give(hero, "apple", 12)
	test.press("pack")
	assert(time.paused)
	test.expect_text("Pack")
	drag(2, 1)
	test.expect({ hero.slots[1].kind, hero.slots[2].kind }, { "apple", "staff" })
	drag(1, 3)
	test.expect({ hero.slots[1].count, hero.slots[3].count }, { 3, 9 })
	drag(2, 15)
	test.expect({ hero.slots[2].count, hero.slots[15].count }, { 0, 1 })
	test.send("discard_item", 3)
	test.expect(items.near(entity.position, 3)[1].data.count, 9)
	test.press("pack")
	assert(not time.paused)
end

function tests.the_hotbar_goes_round(state: types.State)
	local _, hero = stage.meadow(state)
	test.press("previous_slot")
	test.expect(hero.selected, pack.COLUMNS)
	test.press("next_slot")
	test.expect(hero.selected, 1)
end

return tests
