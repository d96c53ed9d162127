--!strict
-- The factory's laws, with no planet round it.

local items = require("factory/items")
local recipe = require("factory/recipe")
local recipes = require("factory/recipes")
local works = require("factory/works")

local ITEM = items.NUMBERS

local function run(factory: works.Factory, ticks: number)
	for _ = 1, ticks do
		works.tick(factory)
	end
end

local function powered(supply_kw: number, demand_kw: number): works.Factory
	local factory = works.new()
	works.add_power(factory, works.add_grid(factory), supply_kw, demand_kw)
	return factory
end

local function add_random(factory: works.Factory, dice: buffer): number
	local roll = random.next(dice)
	if roll < 0.55 then
		return works.add_belt(factory, random.next(dice, 12, 400))
	elseif roll < 0.65 then
		return works.add_chest(factory)
	end
	local picked = recipes[random.next(dice, #recipes)]
	local machine = works.add_machine(factory, picked.machine, 1)
	works.set_product(factory, machine, picked.makes, works.tally())
	return machine
end

-- Links go anywhere: in loops, to themselves, and to machines that want something else.
local function tangle(factory: works.Factory, nodes: { number }, dice: buffer)
	for _, node in nodes do
		local outlets = {}
		for place = 1, random.next(dice, 0, 4) do
			outlets[place] = nodes[random.next(dice, #nodes)]
		end
		works.link(factory, node, outlets)
	end
end

local function meddle(factory: works.Factory, nodes: { number }, dice: buffer, hand: works.Tally)
	local place, roll = random.next(dice, #nodes), random.next(dice)
	if roll < 0.2 then
		works.remove(factory, nodes[place], hand)
		nodes[place] = add_random(factory, dice)
		tangle(factory, nodes, dice)
	elseif roll < 0.4 then
		works.collect(factory, nodes[place], hand)
	else
		for item in hand do
			while works.put(factory, nodes[place], item, 5) do
				hand[item] -= 1
			end
		end
	end
end

local tests = {}

function tests.items_are_conserved_in_random_layouts()
	local crafted = 0
	for seed = 1, 20 do
		local factory, dice, hand, nodes = powered(10, seed), random.new(seed), works.tally(), {}
		for place = 1, 60 do
			nodes[place] = add_random(factory, dice)
		end
		tangle(factory, nodes, dice)
		for _ = 1, 80 do
			meddle(factory, nodes, dice, hand)
			run(factory, random.next(dice, 100))
			for item, held in works.census(factory).held do
				test.expect(held + hand[item], factory.made[item] - factory.used[item])
			end
		end
		-- What was used up is just what the products are made of.
		local owed = works.tally()
		for _, known in recipes do
			for _, ingredient in known.takes do
				owed[ingredient.item] += ingredient.count * factory.made[known.makes]
				crafted += factory.made[known.makes]
			end
		end
		test.expect(factory.used, owed)
	end
	assert(crafted > 1000, "too little happened to prove anything")
end

function tests.a_jammed_belt_keeps_its_items_apart()
	local factory = powered(1, 0)
	local drill, belt = works.add_machine(factory, "drill", 1), works.add_belt(factory, 120)
	works.set_product(factory, drill, ITEM.coal, works.tally())
	works.link(factory, drill, { belt })
	run(factory, 2000)
	local shares = {}
	works.each_item(factory, belt, function(_, share)
		table.insert(shares, share)
	end)
	test.expect(shares, { 1, 0.9, 0.8, 0.7, 0.6, 0.5, 0.4, 0.3, 0.2, 0.1 }, 1e-9)
end

function tests.half_the_power_makes_half_as_much()
	for supply_kw, expected in { [0] = 0, [10] = 10, [20] = 20, [40] = 20 } do
		local factory = powered(supply_kw, 20)
		works.set_product(factory, works.add_machine(factory, "drill", 1), ITEM.coal, works.tally())
		run(factory, 20 * 45 + 1)
		test.expect(factory.made[ITEM.coal], expected)
	end
end

function tests.a_recipe_that_names_no_item_is_an_error_at_its_line()
	for takes, makes in { iron = "irn", irn = "gear" } do
		local line = 0
		local is_ok, message = pcall(function()
			line = debug.info(1, "l") + 1
			recipe { machine = "assembler", takes = { [takes] = 1 }, makes = makes, ticks = 9 }
			return ""
		end)
		assert(not is_ok)
		assert(message:find(`tests/factory.luau:{line}: this recipe names "irn"`, 1, true), message)
	end
end

return tests
