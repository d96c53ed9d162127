--!strict
-- On foot on a planet: digging, building and collecting.

local catalog = require("base/catalog")
local doors = require("./doors")
local ground = require("cosmos/ground")
local hands = require("./hands")
local hero = require("./hero")
local items = require("factory/items")
local notice = require("./notice")
local pack = require("base/pack")
local rooms = require("base/rooms")
local ship = require("flight/ship")
local sites = require("base/sites")
local types = require("types")

type State = types.State

local DIG_REACH_M, CRATE_REACH_M = 7, 1.5

local outside = {}

function outside.site_under_cursor(state: State, planet: Planet): types.Site?
	local x, y = hands.cell(state.cursor)
	local site = sites.over(state, planet, x, 1)
	return if site and y >= site.y and y < site.y + catalog.PLANS[site.kind].height then site else nil
end

-- How long the tile under the cursor takes to dig, if it can be dug from here.
function outside.dig_ticks(state: State, planet: Planet, body: Entity): number?
	local x, y = hands.cell(state.cursor)
	local site, hull = sites.over(state, planet, x, 1), state.ship.body.position
	local bears_weight = site and y == site.y - 1
		or math.abs(hull.x - x - 0.5) < 2 and y == math.round(hull.y - ship.HALF_HEIGHT_M) - 1
	if bears_weight or body.position:distance(position(x + 0.5, y)) > DIG_REACH_M then
		return nil
	end
	return ground.dig_ticks(x, y)
end

local function dig(state: State, planet: Planet, body: Entity)
	local x, y = hands.cell(state.cursor)
	local needs, last = outside.dig_ticks(state, planet, body), state.digging
	state.digging = nil
	if not needs or not input.held("work") then
		return
	end
	local ticks = 1 + (if last and last.x == x and last.y == y then last.ticks else 0)
	local middle = position(x + 0.5, y + 0.5)
	body.flip_x = middle.x < body.position.x
	particles.emit {
		at = middle,
		count = if ticks < needs then 0.6 else 14,
		velocity = vector.create(0, 2),
		scatter_speed = 5,
		gravity_scale = 0.7,
		life_s = 0.45,
		size_m = 0.16,
		color = if ticks < needs then "#ffd95e" else "#9ba9cc",
		order = 6,
	}
	if ticks < needs then
		state.digging = { x = x, y = y, ticks = ticks, needs = needs }
		return
	end
	local item = ground.dig(state, planet, x, y)
	local count = if item == items.NUMBERS.stone then 1 else 2
	state.dug[item] += count
	pack.gain(state, item, count)
	sound.play { file = "assets/chip.wav", pitch = 0.85 + 0.3 * math.random() }
end

local function build(state: State, planet: Planet, kind: string)
	local x, y = sites.spot(kind, state.cursor.at.x)
	local objection = sites.objection(state, planet, kind, x, y)
	if objection then
		notice.refuse(state, objection)
		return
	end
	local site = sites.build(state, planet, kind, x, y)
	state.tool = nil
	sound.play { file = "assets/build.wav" }
	camera.shake { strength_m = 0.12 }
	particles.emit {
		at = site.body.position,
		spread_m = vector.create(catalog.PLANS[kind].width, 0.2),
		count = 24,
		scatter_speed = 2.5,
		drag = 3,
		size_m = 0.6,
		last_size_m = 0.1,
		life_s = 0.7,
	}
	if kind == "beacon" and not state.beacon then
		events.emit("beacon_built", site)
	end
end

local function remove(state: State, planet: Planet, site: types.Site)
	if site == state.beacon then
		notice.refuse(state, "The fleet is steering by it")
	elseif site.room and not rooms.is_bare(site.room) then
		notice.refuse(state, "Clear the workshop first")
	else
		sites.remove(state, planet, site)
		sound.play { file = "assets/build.wav", pitch = 0.7 }
	end
end

function outside.tick(state: State, planet: Planet, body: Entity, dt: number)
	hero.walk_outside(body, planet, dt)
	hands.aim(state.cursor, body.position, dt)
	hands.pick_tool(state, catalog.OUTSIDE)

	local tool, site = state.tool, outside.site_under_cursor(state, planet)
	if tool then
		state.digging = nil
		if input.pressed("work") then
			build(state, planet, tool)
		elseif input.pressed("remove") then
			state.tool = nil
		end
	elseif site and input.pressed("remove") then
		remove(state, planet, site)
	elseif site and site.node and input.pressed("work") then
		pack.collect(state, site.node)
	else
		dig(state, planet, body)
	end

	for _, near in sites.on(state, planet) do
		if near.room and body.position:distance(sites.corner(near) + sites.CRATE) < CRATE_REACH_M then
			pack.collect(state, near.room.depot)
		end
	end

	if input.pressed("use") then
		local workshop = doors.workshop_near(state, planet, body)
		if workshop then
			doors.enter(state, workshop)
		elseif doors.is_at_ship(state, body) then
			doors.board(state, planet)
		end
	end
end

return outside
