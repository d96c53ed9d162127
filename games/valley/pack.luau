--!strict
-- Slots, and the stacks in them. The first row is the hotbar.

local items = require("./items")
local types = require("./types")

type Slot = types.Slot

local pack = {}

pack.COLUMNS = 5
pack.ROWS = 3

function pack.new(): { Slot }
	local slots: { Slot } = {}
	for index = 1, pack.COLUMNS * pack.ROWS do
		slots[index] = { count = 0 }
	end
	return slots
end

function pack.find(slots: { Slot }, kind: string): Slot?
	for _, slot in slots do
		if slot.kind == kind then
			return slot
		end
	end
	return nil
end

function pack.take(slot: Slot, count: number)
	slot.count -= count
	if slot.count == 0 then
		slot.kind = nil
	end
end

-- Returns how many went in.
local function fill(slot: Slot, kind: string, count: number): number
	local fitted = math.min(count, items.KINDS[kind].stack - slot.count)
	if fitted > 0 then
		slot.kind = kind
		slot.count += fitted
	end
	return fitted
end

-- Tops up stacks before it starts new ones. Returns how many did not fit.
function pack.add(slots: { Slot }, kind: string, count: number): number
	for _, slot in slots do
		count -= if slot.kind == kind then fill(slot, kind, count) else 0
	end
	for _, slot in slots do
		count -= if slot.kind then 0 else fill(slot, kind, count)
	end
	return count
end

-- Like joins like, and anything else changes places.
function pack.move(from: Slot, to: Slot)
	local kind = from.kind
	if kind and kind == to.kind and from ~= to then
		pack.take(from, fill(to, kind, from.count))
	else
		from.kind, from.count, to.kind, to.count = to.kind, to.count, from.kind, from.count
	end
end

return pack
