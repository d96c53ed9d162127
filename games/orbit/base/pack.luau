--!strict
-- What the player carries.

local catalog = require("./catalog")
local items = require("factory/items")
local types = require("types")
local works = require("factory/works")

local GAINS_SHOWN = 4

local pack = { GAIN_TICKS = 90 }

function pack.title(item: number): string
	return (items.NAMES[item]:gsub("_", " "))
end

function pack.count(state: types.State, name: string): number
	return state.pack[items.NUMBERS[name]]
end

function pack.gain(state: types.State, item: number, count: number)
	state.pack[item] += count
	local gain = { item = item, count = count, tick = time.tick }
	for i, old in state.gains do
		if old.item == item then
			gain.count += if time.tick - old.tick < pack.GAIN_TICKS then old.count else 0
			table.remove(state.gains, i)
			break
		end
	end
	table.insert(state.gains, 1, gain)
	state.gains[GAINS_SHOWN + 1] = nil
end

function pack.collect(state: types.State, node: number): boolean
	local found, has_any = works.tally(), false
	works.collect(state.factory, node, found)
	for item, count in found do
		if count > 0 then
			pack.gain(state, item, count)
			has_any = true
		end
	end
	if has_any then
		sound.play { file = "assets/take.wav" }
	end
	return has_any
end

-- What keeps the player from paying for something, if anything does.
function pack.lack(state: types.State, kind: string): string?
	for name, count in catalog.PLANS[kind].cost do
		if pack.count(state, name) < count then
			return `Needs {count - pack.count(state, name)} more {name}`
		end
	end
	return nil
end

-- Pays for something and puts it on a power grid; or with a `sign` of -1, undoes both.
function pack.account(state: types.State, kind: string, grid: number, sign: number)
	local plan = catalog.PLANS[kind]
	for name, count in plan.cost do
		state.pack[items.NUMBERS[name]] -= sign * count
	end
	works.add_power(state.factory, grid, sign * (plan.gives_kw or 0), sign * (plan.needs_kw or 0))
end

return pack
