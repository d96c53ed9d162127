--!strict
-- Buildings on the planet that the player is on, and the cableways that take ore from drills to workshops.

local catalog = require("./catalog")
local ease = require("ease")
local ground = require("cosmos/ground")
local items = require("factory/items")
local pack = require("./pack")
local rooms = require("./rooms")
local types = require("types")
local works = require("factory/works")

type Site = types.Site
type State = types.State

local CABLE_REACH_M, CABLE_TICKS_PER_M = 48, 16
local SHIP_WIDTH_M = 3

-- These are from a building's bottom left.
local sites = {
	DOOR = vector.create(2.5, 0),
	CRATE = vector.create(5.5, 0.75),
	HOPPER = vector.create(0.97, 4.05),
	PULLEY = vector.create(1, 3.1),
}

function sites.on(state: State, planet: Planet): { Site }
	local base = state.bases[planet.id]
	return if base then base.sites else {}
end

-- Its bottom left, in the lap that the camera is in.
function sites.corner(site: Site): Position
	return site.body.position - vector.create(catalog.PLANS[site.kind].width / 2, 0)
end

function sites.over(state: State, planet: Planet, x: number, width: number): Site?
	for _, site in sites.on(state, planet) do
		local own = catalog.PLANS[site.kind].width
		if math.abs(ease.wrapped(site.x + own / 2 - x - width / 2, planet.around_m)) < (own + width) / 2 then
			return site
		end
	end
	return nil
end

-- The bottom left of a building whose middle is to be at `x`.
function sites.spot(kind: string, x: number): (number, number)
	local width = catalog.PLANS[kind].width
	local left = math.round(x - width / 2)
	return left, ground.top(left + width // 2)
end

function sites.objection(state: State, planet: Planet, kind: string, x: number, y: number): string?
	local width = catalog.PLANS[kind].width
	if sites.over(state, planet, x, width) then
		return "Something is in the way"
	elseif math.abs(state.ship.body.position.x - x - width / 2) < (width + SHIP_WIDTH_M) / 2 then
		return "The ship is in the way"
	elseif ground.is_water(x + width // 2, y) then
		return "Build on dry land"
	end
	return pack.lack(state, kind)
end

local function free_inlet(base: types.Base, workshop: Site, room: types.Room): number?
	local taken = {}
	for _, site in base.sites do
		if site.cable and site.cable.to == workshop then
			taken[site.cable.inlet] = true
		end
	end
	for inlet in room.inlets do
		if not taken[inlet] then
			return inlet
		end
	end
	return nil
end

-- Gives each drill that has no cable one, to the nearest workshop with a hatch to spare.
local function string_cables(state: State, base: types.Base)
	for _, drill in base.sites do
		local node = drill.node
		if not node or drill.cable then
			continue
		end
		local best: Site?, best_inlet, best_m = nil, 0, CABLE_REACH_M
		for _, site in base.sites do
			local inlet = site.room and free_inlet(base, site, site.room)
			local distance_m = math.abs(ease.wrapped(site.x - drill.x, base.planet.around_m))
			if inlet and distance_m < best_m then
				best, best_inlet, best_m = site, inlet, distance_m
			end
		end
		if best and best.room then
			local cable = works.add_belt(state.factory, best_m * CABLE_TICKS_PER_M)
			drill.cable = { node = cable, to = best, inlet = best_inlet }
			works.link(state.factory, node, { cable })
			works.link(state.factory, cable, { best.room.inlets[best_inlet] })
		end
	end
end

function sites.build(state: State, planet: Planet, kind: string, x: number, y: number): Site
	local base: types.Base = state.bases[planet.id]
		or { planet = planet, grid = works.add_grid(state.factory), sites = {} }
	state.bases[planet.id] = base
	local width = catalog.PLANS[kind].width
	ground.fell(state, planet, x - 1, width + 2)
	ground.level(x, y, width)

	local body = world.spawn {
		name = kind,
		sprite = { image = `assets/{kind}.json`, clip = "idle" },
		at = position(x + width / 2, y),
		pivot = vector.create(0.5, 0),
		order = -4,
	}
	local site: Site = { kind = kind, x = x % planet.around_m, y = y, body = body }
	if kind == "drill" then
		local node = works.add_machine(state.factory, kind, base.grid)
		works.set_product(
			state.factory,
			node,
			ground.ore_under(x, y, width) or items.NUMBERS.stone,
			state.pack
		)
		site.node = node
	elseif kind == "workshop" then
		site.room = rooms.new(state, `workshop-{body.id}`, base.grid)
	end
	table.insert(base.sites, site)
	pack.account(state, kind, base.grid, 1)
	string_cables(state, base)
	return site
end

function sites.remove(state: State, planet: Planet, old: Site)
	local base = state.bases[planet.id]
	for _, site in base.sites do
		local cable, node = site.cable, site.node
		if cable and node and (site == old or cable.to == old) then
			works.remove(state.factory, cable.node, state.pack)
			works.link(state.factory, node, {})
			site.cable = nil
		end
	end
	if old.node then
		works.remove(state.factory, old.node, state.pack)
	elseif old.room then
		rooms.close(state, old.room)
	end
	old.body:despawn()
	table.remove(base.sites, table.find(base.sites, old))
	pack.account(state, old.kind, base.grid, -1)
	string_cables(state, base)
end

function sites.is_working(state: State, site: Site): boolean
	if site.room then
		for _, piece in site.room.pieces do
			if works.is_working(state.factory, piece.node) then
				return true
			end
		end
	end
	return site.node ~= nil and works.is_working(state.factory, site.node)
end

function sites.animate(state: State, planet: Planet)
	for _, site in sites.on(state, planet) do
		local is_working = sites.is_working(state, site)
		animation.play(site.body, { clip = if is_working then "work" else "idle" })
		if is_working and site.room then
			particles.emit {
				at = sites.corner(site) + vector.create(3.75, 4.1),
				count = 0.1,
				velocity = vector.create(0.5, 1.2),
				scatter_speed = 0.25,
				life_s = 2.4,
				size_m = 0.3,
				last_size_m = 1.1,
				opacity = 0.7,
				order = -5,
			}
		elseif is_working then
			particles.emit {
				at = site.body.position,
				count = 0.2,
				velocity = vector.create(0, 4),
				scatter_speed = 2.5,
				gravity_scale = 0.6,
				life_s = 0.5,
				size_m = 0.14,
				color = "#c8864f",
			}
		end
	end
end

return sites
