--!strict
-- The kinds of item, and those that wait in the world to be picked up.

local earth = require("./earth")
local ground = require("./ground")
local types = require("./types")

local HOVER = vector.create(0, 0.85, 0)
-- Where there is no grass to rise out of.
local BARE_HOVER = vector.create(0, 0.3, 0)
local TUMBLE_TICKS = 50

export type Kind = {
	title: string,
	about: string,
	-- What using it is called, if it can be used.
	verb: string?,
	heals: number?,
	-- How many fit in a slot.
	stack: number,
	-- Small things would be lost in the grass at their true size.
	shown_scale: number,
}

local items = {}

items.KINDS = {
	staff = require("./blueprints/staff").data,
	torch = require("./blueprints/torch").data,
	apple = require("./blueprints/apple").data,
	mushroom = require("./blueprints/mushroom").data,
	firewood = require("./blueprints/firewood").data,
} :: { [string]: Kind }

local function hover_place(place: Position): Position
	return position(place.x, math.max(terrain.height(place.x, place.z), terrain.water_level_m or 0), place.z)
		+ HOVER
end

local function resting_place(state: types.State, from: Position): Position
	local place = earth.roll(state, from)
	return hover_place(place) - (if earth.is_bare(state, place) then HOVER - BARE_HOVER else vector.zero)
end

function items.place(kind: string, at: Position, count: number?): Entity
	return world.spawn {
		blueprint = `blueprints/{kind}`,
		at = hover_place(at),
		rotation = rotation { roll_deg = 20 },
		scale = items.KINDS[kind].shown_scale,
		tags = "loose",
		data = { kind = kind, count = count or 1, home = hover_place(at) },
	}
end

-- It tumbles as a real body for a moment, and then rises out of the grass.
function items.toss(kind: string, count: number, thrower: Entity)
	local way = ground.facing(thrower)
	local item = items.place(kind, thrower.position, count)
	item.data.home = nil
	item.position = thrower.position + way * 0.5 + vector.create(0, 1.2, 0)
	item.solid, item.body = true, "dynamic"
	item.velocity, item.spin = way * 1.6 + vector.create(0, 2, 0), vector.create(way.z, 0, -way.x) * 200
	timer.after { ticks = TUMBLE_TICKS, call = items.settle, entity = item }
end

function items.settle(state: types.State, item: Entity)
	item.body, item.solid = "static", false
	item.data.home = resting_place(state, item.position)
end

-- Nearest first.
function items.near(place: Position, within_m: number): { Entity }
	return world.find { tag = "loose", near = place + HOVER, within_m = within_m }
end

-- After the ground has moved at a place.
function items.reseat(state: types.State, moved: Position)
	for _, item in items.near(moved, 3 * earth.RADIUS_M) do
		if item.data.home then
			item.data.home = resting_place(state, item.data.home)
		end
	end
end

function items.nearest(kind: string, place: Position): Entity?
	for _, item in world.find { tag = "loose", near = place } do
		if item.data.kind == kind then
			return item
		end
	end
	return nil
end

-- Only those close enough to be noticed move, so the rest cost nothing.
function items.beckon(visitor: Position)
	for _, item in items.near(visitor, 24) do
		local home: Position? = item.data.home
		if home then
			local phase = time.elapsed_s * 2 + item.id
			item.position = item.position:lerp(home + vector.create(0, 0.07 * math.sin(phase), 0), 0.1)
			item.rotation = item.rotation:lerp(rotation { yaw_deg = phase * 35, roll_deg = 20 }, 0.1)
			particles.emit {
				at = home,
				spread_m = 0.6,
				count = 0.12,
				velocity = vector.create(0, 0.45, 0),
				life_s = 1.4,
				size_m = 0.045,
				last_size_m = 0.01,
				color = "#ffe9a0",
				glow = 3,
			}
		end
	end
end

return items
