--!strict
-- Builds and reads a factory: a graph of belts, chests and machines, which knows nothing of places or
-- pictures.

local flow = require("./flow")
local items = require("./items")
local recipes = require("./recipes")
local store = require("./store")

export type Factory = store.Factory
-- How many there are of each item, by its number.
export type Tally = { number }

local KINDS, NODE, PARCEL = store.kinds, store.node, store.parcel

local works = { tick = flow.tick }

function works.tally(): Tally
	return table.create(#items.NAMES, 0)
end

function works.new(): Factory
	return {
		now = 0,
		nodes = store.pool(NODE.SIZE),
		parcels = store.pool(PARCEL.SIZE),
		wheel = buffer.create(4 * store.WHEEL_TICKS),
		made = works.tally(),
		used = works.tally(),
		supply_kw = {},
		demand_kw = {},
	}
end

local function kind_of(factory: Factory, node: number): number
	return buffer.readu8(factory.nodes.bytes, node + NODE.KIND)
end

local function wake(factory: Factory, node: number)
	flow.wake(factory, factory.nodes.bytes, node, 1)
end

local function each_node(factory: Factory, visit: (node: number, kind: number) -> ())
	for node = NODE.SIZE, factory.nodes.top - 1, NODE.SIZE do
		visit(node, kind_of(factory, node))
	end
end

function works.add_grid(factory: Factory): number
	table.insert(factory.supply_kw, 0)
	table.insert(factory.demand_kw, 0)
	return #factory.supply_kw
end

-- Machines slow down in proportion while their grid's demand is over its supply.
function works.add_power(factory: Factory, grid: number, supply_kw: number, demand_kw: number)
	local was_dead = factory.supply_kw[grid] == 0
	factory.supply_kw[grid] += supply_kw
	factory.demand_kw[grid] += demand_kw
	if was_dead and supply_kw > 0 then
		each_node(factory, function(node, kind)
			if kind >= KINDS.MACHINE then
				wake(factory, node)
			end
		end)
	end
end

local function add(factory: Factory, kind: number): number
	local node = store.claim(factory.nodes)
	buffer.fill(factory.nodes.bytes, node, 0, NODE.SIZE)
	buffer.writeu8(factory.nodes.bytes, node + NODE.KIND, kind)
	return node
end

-- An item takes `length_ticks` from one end to the other.
function works.add_belt(factory: Factory, length_ticks: number): number
	local belt = add(factory, KINDS.BELT)
	buffer.writei32(factory.nodes.bytes, belt + NODE.LENGTH_TICKS, math.max(length_ticks, store.GAP_TICKS))
	return belt
end

function works.add_chest(factory: Factory): number
	return add(factory, KINDS.CHEST)
end

-- A smelter picks its own recipe; any other waits for `set_product`.
function works.add_machine(factory: Factory, machine: string, grid: number): number
	local node = add(factory, if machine == "smelter" then KINDS.SMELTER else KINDS.MACHINE)
	buffer.writei32(factory.nodes.bytes, node + NODE.GRID, grid)
	return node
end

-- Replaces where a node sends its items. A belt uses only the first.
function works.link(factory: Factory, node: number, outlets: { number })
	for place = 1, store.MOST_OUTLETS do
		buffer.writei32(factory.nodes.bytes, node + NODE.OUTLETS + 4 * (place - 1), outlets[place] or 0)
	end
	wake(factory, node)
end

-- Visits a belt's items from the front, each with the share of the way that it has come.
function works.each_item(factory: Factory, belt: number, visit: (item: number, share: number) -> ())
	local nodes, parcels, now = factory.nodes.bytes, factory.parcels.bytes, factory.now
	local parcel, length =
		buffer.readi32(nodes, belt + NODE.HEAD), buffer.readi32(nodes, belt + NODE.LENGTH_TICKS)
	local nearest = math.max(buffer.readi32(nodes, belt + NODE.DUE) - now, 0)
	while parcel ~= 0 do
		local left = math.max(buffer.readi32(parcels, parcel + PARCEL.DUE) - now, nearest)
		visit(buffer.readi32(parcels, parcel + PARCEL.ITEM), math.max(1 - left / length, 0))
		parcel, nearest = buffer.readi32(parcels, parcel + PARCEL.NEXT), left + store.GAP_TICKS
	end
end

-- Adds what a node holds to a tally.
function works.count(factory: Factory, node: number, tally: Tally): Tally
	if kind_of(factory, node) == KINDS.BELT then
		works.each_item(factory, node, function(item)
			tally[item] += 1
		end)
	else
		for item in tally do
			tally[item] += flow.stock(factory.nodes.bytes, node, item)
		end
	end
	return tally
end

function works.is_empty(factory: Factory, node: number): boolean
	return math.max(table.unpack(works.count(factory, node, works.tally()))) == 0
end

-- Moves all that a node holds to a tally. A job that was under way is dropped, and its ingredients are whole.
function works.empty(factory: Factory, node: number, tally: Tally)
	works.count(factory, node, tally)
	local nodes = factory.nodes.bytes
	if kind_of(factory, node) == KINDS.BELT then
		local parcel = buffer.readi32(nodes, node + NODE.HEAD)
		while parcel ~= 0 do
			local following = buffer.readi32(factory.parcels.bytes, parcel + PARCEL.NEXT)
			store.release(factory.parcels, parcel)
			parcel = following
		end
		buffer.fill(nodes, node + NODE.HEAD, 0, NODE.LENGTH_TICKS - NODE.HEAD)
	else
		buffer.fill(nodes, node + NODE.STOCK, 0, NODE.SIZE - NODE.STOCK)
		buffer.writei32(nodes, node + NODE.DUE, 0)
		wake(factory, node)
	end
end

-- Whatever sent items to it must be linked anew before the next tick.
function works.remove(factory: Factory, node: number, tally: Tally)
	works.empty(factory, node, tally)
	buffer.writeu8(factory.nodes.bytes, node + NODE.KIND, KINDS.GONE)
	-- It may be on the wheel, so its record is released when it next wakes.
	wake(factory, node)
end

function works.recipe(factory: Factory, machine: number): typeof(recipes[1])?
	return recipes[buffer.readu8(factory.nodes.bytes, machine + NODE.RECIPE)]
end

-- What the machine held goes to the tally.
function works.set_product(factory: Factory, machine: number, item: number, tally: Tally)
	works.empty(factory, machine, tally)
	for number, recipe in recipes do
		if recipe.makes == item then
			buffer.writeu8(factory.nodes.bytes, machine + NODE.RECIPE, number)
		end
	end
end

function works.is_working(factory: Factory, machine: number): boolean
	return kind_of(factory, machine) >= KINDS.MACHINE
		and buffer.readi32(factory.nodes.bytes, machine + NODE.DUE) ~= 0
end

-- Offers one item, and returns whether it was taken. A machine takes enough for so many jobs.
function works.put(factory: Factory, node: number, item: number, jobs: number): boolean
	return flow.offer(factory, factory.nodes.bytes, node, item, jobs)
end

-- Moves a machine's products to a tally, or all that a belt or a chest holds.
function works.collect(factory: Factory, node: number, tally: Tally)
	local recipe = works.recipe(factory, node)
	if recipe then
		local count = flow.stock(factory.nodes.bytes, node, recipe.makes)
		flow.add_stock(factory.nodes.bytes, node, recipe.makes, -count)
		tally[recipe.makes] += count
		wake(factory, node)
	else
		works.empty(factory, node, tally)
	end
end

export type Census = { held: Tally, working: number, on_belts: number }

-- Looks at every node, so it is not for every tick.
function works.census(factory: Factory): Census
	local census = { held = works.tally(), working = 0, on_belts = 0 }
	each_node(factory, function(node, kind)
		if kind == KINDS.BELT then
			census.on_belts += buffer.readi32(factory.nodes.bytes, node + NODE.COUNT)
		elseif works.is_working(factory, node) then
			census.working += 1
		end
		if kind ~= KINDS.GONE then
			works.count(factory, node, census.held)
		end
	end)
	return census
end

return works
