--!strict
-- How a factory lies in memory: a few buffers of records, however large it grows.
-- A record is known by its offset in bytes, and 0 means none.

export type Pool = { bytes: buffer, record_size: number, top: number, free: number }

export type Factory = {
	now: number,
	-- Belts, chests and machines.
	nodes: Pool,
	-- The items on belts.
	parcels: Pool,
	-- For each of the coming ticks, the first of the nodes that wake in it.
	wheel: buffer,
	-- By item: how many recipes have made and used up.
	made: { number },
	used: { number },
	-- By power grid.
	supply_kw: { number },
	demand_kw: { number },
}

local store = {
	WHEEL_TICKS = 256,
	MOST_OUTLETS = 4,
	-- The least time between two items on a belt.
	GAP_TICKS = 12,

	kinds = { GONE = 0, BELT = 1, CHEST = 2, MACHINE = 3, SMELTER = 4 },

	node = {
		SIZE = 64,
		-- The next node that wakes in the same tick.
		NEXT = 0,
		-- One byte each.
		KIND = 4,
		IS_QUEUED = 5,
		RECIPE = 6,
		TURN = 7,
		OUTLETS = 8,
		-- When a machine's job ends, or 0; and when a belt may next let an item off.
		DUE = 24,
		GRID = 28,
		-- A chest or a machine has a `u16` for each item here.
		STOCK = 32,
		-- A belt has these instead.
		HEAD = 32,
		TAIL = 36,
		COUNT = 40,
		LENGTH_TICKS = 44,
	},

	-- `DUE` is when it reaches the end of its belt, if nothing is in its way.
	parcel = { SIZE = 12, NEXT = 0, ITEM = 4, DUE = 8 },
}

function store.pool(record_size: number): Pool
	return { bytes = buffer.create(64 * record_size), record_size = record_size, top = record_size, free = 0 }
end

-- This may replace `pool.bytes`. The record holds whatever it last did.
function store.claim(pool: Pool): number
	local record = pool.free
	if record ~= 0 then
		pool.free = buffer.readi32(pool.bytes, record)
		return record
	end
	record = pool.top
	pool.top += pool.record_size
	if pool.top > buffer.len(pool.bytes) then
		local larger = buffer.create(pool.top * 3 // 2)
		buffer.copy(larger, 0, pool.bytes)
		pool.bytes = larger
	end
	return record
end

function store.release(pool: Pool, record: number)
	buffer.writei32(pool.bytes, record, pool.free)
	pool.free = record
end

return store
