--!strict
-- One tick of a factory. Nothing is moved along: an item knows when it will reach the end of its belt, and a
-- machine when its job will end. Each node sleeps until then, so a tick costs only what happens in it.

local items = require("./items")
local recipes = require("./recipes")
local store = require("./store")

type Factory = store.Factory

local BELT, CHEST, SMELTER, GONE = store.kinds.BELT, store.kinds.CHEST, store.kinds.SMELTER, store.kinds.GONE
local KIND, IS_QUEUED, NEXT, DUE = store.node.KIND, store.node.IS_QUEUED, store.node.NEXT, store.node.DUE
local RECIPE, TURN, GRID, STOCK = store.node.RECIPE, store.node.TURN, store.node.GRID, store.node.STOCK
local HEAD, TAIL, COUNT = store.node.HEAD, store.node.TAIL, store.node.COUNT
local OUTLETS, LENGTH_TICKS = store.node.OUTLETS, store.node.LENGTH_TICKS
local PARCEL_NEXT, PARCEL_ITEM, PARCEL_DUE = store.parcel.NEXT, store.parcel.ITEM, store.parcel.DUE
local WHEEL_TICKS, GAP_TICKS, MOST_OUTLETS = store.WHEEL_TICKS, store.GAP_TICKS, store.MOST_OUTLETS

-- How soon what was refused is offered again.
local RETRY_TICKS = 4
local CHEST_HOLDS, OUTPUT_HOLDS = 200, 20
-- A belt fills a machine only this far, so that the rest goes on to others.
local JOBS_AHEAD = 2

local SMELTING: { number } = table.create(#items.NAMES, 0)
for number, recipe in recipes do
	if recipe.machine == "smelter" then
		SMELTING[recipe.takes[1].item] = number
	end
end

local function stock(nodes: buffer, node: number, item: number): number
	return buffer.readu16(nodes, node + STOCK + 2 * item)
end

local function add_stock(nodes: buffer, node: number, item: number, count: number)
	buffer.writeu16(nodes, node + STOCK + 2 * item, stock(nodes, node, item) + count)
end

-- A longer wait than the wheel has is made in several turns, since a node that wakes early sleeps again.
local function wake(factory: Factory, nodes: buffer, node: number, wait_ticks: number)
	if buffer.readu8(nodes, node + IS_QUEUED) == 0 then
		local slot = (factory.now + math.clamp(wait_ticks, 1, WHEEL_TICKS - 1)) % WHEEL_TICKS * 4
		buffer.writeu8(nodes, node + IS_QUEUED, 1)
		buffer.writei32(nodes, node + NEXT, buffer.readi32(factory.wheel, slot))
		buffer.writei32(factory.wheel, slot, node)
	end
end

local function load_belt(factory: Factory, nodes: buffer, belt: number, item: number): boolean
	local count, length = buffer.readi32(nodes, belt + COUNT), buffer.readi32(nodes, belt + LENGTH_TICKS)
	local tail, due = buffer.readi32(nodes, belt + TAIL), factory.now + length
	if (count + 1) * GAP_TICKS > length then
		return false
	elseif count > 0 and buffer.readi32(factory.parcels.bytes, tail + PARCEL_DUE) + GAP_TICKS > due then
		return false
	end
	local parcel = store.claim(factory.parcels)
	local parcels = factory.parcels.bytes
	buffer.writei32(parcels, parcel + PARCEL_NEXT, 0)
	buffer.writei32(parcels, parcel + PARCEL_ITEM, item)
	buffer.writei32(parcels, parcel + PARCEL_DUE, due)
	if count == 0 then
		buffer.writei32(nodes, belt + HEAD, parcel)
		wake(factory, nodes, belt, length)
	else
		buffer.writei32(parcels, tail + PARCEL_NEXT, parcel)
	end
	buffer.writei32(nodes, belt + TAIL, parcel)
	buffer.writei32(nodes, belt + COUNT, count + 1)
	return true
end

local function machine_wants(nodes: buffer, machine: number, item: number, jobs: number): boolean
	local recipe = recipes[buffer.readu8(nodes, machine + RECIPE)]
	if recipe then
		for _, ingredient in recipe.takes do
			if ingredient.item == item then
				return stock(nodes, machine, item) < jobs * ingredient.count
			end
		end
	end
	if SMELTING[item] == 0 or buffer.readu8(nodes, machine + KIND) ~= SMELTER then
		return false
	end
	-- An empty smelter turns to whichever ore comes next.
	local is_empty = not recipe
		or stock(nodes, machine, recipe.makes) == 0 and stock(nodes, machine, recipe.takes[1].item) == 0
	if is_empty then
		buffer.writeu8(nodes, machine + RECIPE, SMELTING[item])
	end
	return is_empty
end

-- Gives a node one item, and returns whether it took it.
local function offer(factory: Factory, nodes: buffer, node: number, item: number, jobs: number): boolean
	local kind = buffer.readu8(nodes, node + KIND)
	if kind == BELT then
		return load_belt(factory, nodes, node, item)
	end
	local has_room = if kind == CHEST
		then stock(nodes, node, item) < CHEST_HOLDS
		else kind ~= GONE and machine_wants(nodes, node, item, jobs)
	if has_room then
		add_stock(nodes, node, item, 1)
		wake(factory, nodes, node, 1)
	end
	return has_room
end

local function run_belt(factory: Factory, nodes: buffer, belt: number)
	local head, outlet = buffer.readi32(nodes, belt + HEAD), buffer.readi32(nodes, belt + OUTLETS)
	if head == 0 or outlet == 0 then
		return
	end
	local now, parcels = factory.now, factory.parcels.bytes
	local wait = math.max(buffer.readi32(parcels, head + PARCEL_DUE), buffer.readi32(nodes, belt + DUE)) - now
	if wait > 0 then
		wake(factory, nodes, belt, wait)
	elseif offer(factory, nodes, outlet, buffer.readi32(parcels, head + PARCEL_ITEM), JOBS_AHEAD) then
		parcels = factory.parcels.bytes
		local second = buffer.readi32(parcels, head + PARCEL_NEXT)
		store.release(factory.parcels, head)
		buffer.writei32(nodes, belt + HEAD, second)
		buffer.writei32(nodes, belt + COUNT, buffer.readi32(nodes, belt + COUNT) - 1)
		buffer.writei32(nodes, belt + DUE, now + GAP_TICKS)
		if second ~= 0 then
			wake(
				factory,
				nodes,
				belt,
				math.max(buffer.readi32(parcels, second + PARCEL_DUE) - now, GAP_TICKS)
			)
		end
	else
		wake(factory, nodes, belt, RETRY_TICKS)
	end
end

-- Outlets take turns, so a machine or a chest also splits a stream.
local function send(factory: Factory, nodes: buffer, node: number, item: number): boolean
	local turn = buffer.readu8(nodes, node + TURN)
	for step = 1, MOST_OUTLETS do
		local place = (turn + step) % MOST_OUTLETS
		local outlet = buffer.readi32(nodes, node + OUTLETS + 4 * place)
		if outlet ~= 0 and offer(factory, nodes, outlet, item, JOBS_AHEAD) then
			add_stock(nodes, node, item, -1)
			buffer.writeu8(nodes, node + TURN, place)
			return true
		end
	end
	return false
end

local function run_chest(factory: Factory, nodes: buffer, chest: number)
	if buffer.readi32(nodes, chest + OUTLETS) == 0 then
		return
	end
	for item = 1, #SMELTING do
		if stock(nodes, chest, item) > 0 then
			send(factory, nodes, chest, item)
			wake(factory, nodes, chest, RETRY_TICKS)
		end
	end
end

local function run_machine(factory: Factory, nodes: buffer, machine: number)
	local recipe = recipes[buffer.readu8(nodes, machine + RECIPE)]
	if not recipe then
		return
	end
	local now, due, product = factory.now, buffer.readi32(nodes, machine + DUE), recipe.makes

	-- Ingredients stay in stock until the job ends, so nothing is ever half made.
	if due ~= 0 and due <= now then
		for _, ingredient in recipe.takes do
			add_stock(nodes, machine, ingredient.item, -ingredient.count)
			factory.used[ingredient.item] += ingredient.count
		end
		add_stock(nodes, machine, product, 1)
		factory.made[product] += 1
		due = 0
	end
	if stock(nodes, machine, product) > 0 then
		send(factory, nodes, machine, product)
	end

	if due == 0 and stock(nodes, machine, product) < OUTPUT_HOLDS then
		local is_supplied = true
		for _, ingredient in recipe.takes do
			is_supplied = is_supplied and stock(nodes, machine, ingredient.item) >= ingredient.count
		end
		local grid = buffer.readi32(nodes, machine + GRID)
		local supply_kw, demand_kw = factory.supply_kw[grid], factory.demand_kw[grid]
		if is_supplied and supply_kw > 0 then
			due = now + recipe.ticks * math.max(demand_kw, supply_kw) // supply_kw
		end
	end
	buffer.writei32(nodes, machine + DUE, due)

	if stock(nodes, machine, product) > 0 and buffer.readi32(nodes, machine + OUTLETS) ~= 0 then
		wake(factory, nodes, machine, if due == 0 then GAP_TICKS else math.min(due - now, GAP_TICKS))
	elseif due ~= 0 then
		wake(factory, nodes, machine, due - now)
	end
end

local function tick(factory: Factory)
	factory.now += 1
	local nodes, slot = factory.nodes.bytes, factory.now % WHEEL_TICKS * 4
	local node = buffer.readi32(factory.wheel, slot)
	buffer.writei32(factory.wheel, slot, 0)
	while node ~= 0 do
		local following, kind = buffer.readi32(nodes, node + NEXT), buffer.readu8(nodes, node + KIND)
		buffer.writeu8(nodes, node + IS_QUEUED, 0)
		if kind == BELT then
			run_belt(factory, nodes, node)
		elseif kind == CHEST then
			run_chest(factory, nodes, node)
		elseif kind == GONE then
			store.release(factory.nodes, node)
		else
			run_machine(factory, nodes, node)
		end
		node = following
	end
end

return { tick = tick, wake = wake, offer = offer, stock = stock, add_stock = add_stock }
