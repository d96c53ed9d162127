--!strict
-- Draws what is on a planet but is no entity: cableways and their loads, the beam, the cursor and the goal's
-- arrow.

local batch = require("./batch")
local catalog = require("base/catalog")
local ease = require("ease")
local goals = require("goals")
local hands = require("play/hands")
local outside = require("play/outside")
local sites = require("base/sites")
local types = require("types")
local works = require("factory/works")

type State = types.State

local CABLE_PIECES, HEAP_ITEMS = 10, 6

local surface = {}

local function draw_cable(state: State, planet: Planet, drill: types.Site, cable: types.Cable)
	local from = sites.corner(drill) + sites.PULLEY
	local span = vector.create(ease.wrapped(cable.to.x - drill.x, planet.around_m), cable.to.y - drill.y)
		+ sites.HOPPER
		- sites.PULLEY
	local function along(share: number): vector
		return span * share - vector.create(0, 0.09 * math.abs(span.x) * share * (1 - share))
	end

	for i = 1, CABLE_PIECES do
		local a, b = along((i - 1) / CABLE_PIECES), along(i / CABLE_PIECES)
		canvas.line { from = from + a, to = from + b, color = "#2a1b3d", order = -6 }
	end
	batch.draw({ sprite = batch.ITEMS, at = from, order = -5 }, function(add)
		works.each_item(state.factory, cable.node, function(item, share)
			local offset = along(share)
			add(offset.x, offset.y - 0.3, item)
		end)
	end)
end

local function draw_heap(state: State, site: types.Site, room: types.Room)
	batch.draw({ sprite = batch.ITEMS, at = sites.corner(site) + sites.CRATE, order = -5 }, function(add)
		local place = 0
		for item, count in works.count(state.factory, room.depot, works.tally()) do
			for _ = 1, math.min(count, 2, HEAP_ITEMS - place) do
				add(place % 2 * 0.4 - 0.22, 0.1 + place * 0.13, item)
				place += 1
			end
		end
	end)
end

local function draw_beam(state: State, beacon: types.Site)
	local gem = beacon.body.position + vector.create(0, 5.9)
	local grown, pulse = ease.step(state.ending_ticks, 0, 80), 1 + 0.1 * math.sin(5 * time.elapsed_s)
	local width_m = grown * pulse / camera.zoom ^ 0.7
	canvas.draw {
		sprite = "assets/glow.png",
		at = gem,
		size_m = 9 * width_m,
		color = "#e0a0ff",
		adds = true,
		order = 5,
	}
	for i, color in { "#8a4bb0", "#c585e3", "#ffffff" } do
		canvas.draw {
			shape = "box",
			at = gem,
			pivot = vector.create(0.5, 0),
			size_m = vector.create(0.01 + width_m / i ^ 1.5, 0.01 + 240 * grown),
			color = color,
			opacity = 0.7,
			adds = true,
			order = -5,
		}
	end
end

-- This much is seen from space too.
function surface.draw_base(state: State, planet: Planet)
	local seen_m = 20 / camera.zoom + 48
	for _, site in sites.on(state, planet) do
		if state.planet and math.abs(site.body.position.x - camera.position.x) > seen_m then
			continue
		elseif site.cable then
			draw_cable(state, planet, site, site.cable)
		elseif site.room then
			draw_heap(state, site, site.room)
		elseif site == state.beacon then
			draw_beam(state, site)
		end
	end
end

local function draw_ghost(state: State, planet: Planet, kind: string)
	local x, y = sites.spot(kind, state.cursor.at.x)
	canvas.draw {
		sprite = `assets/{kind}.json`,
		at = position(x + catalog.PLANS[kind].width / 2, y),
		pivot = vector.create(0.5, 0),
		color = if sites.objection(state, planet, kind, x, y) then "#ff6060" else "#c0ffc0",
		opacity = 0.7,
		order = 6,
	}
end

local function draw_cursor(state: State, planet: Planet, body: Entity)
	local x, y = hands.cell(state.cursor)
	local middle, digging = position(x + 0.5, y + 0.5), state.digging
	local can_dig = outside.dig_ticks(state, planet, body) ~= nil
	if can_dig or state.cursor.offset then
		canvas.draw {
			shape = "box",
			at = middle,
			outline_m = 1 / 16,
			opacity = if can_dig then 0.9 else 0.3,
			order = 6,
		}
	end
	if digging then
		local hand = body.position + vector.create(if body.flip_x then -0.3 else 0.3, 0.6)
		canvas.line {
			from = hand,
			to = middle,
			width_m = 0.16 + 0.05 * (time.tick % 3),
			color = "#f46a55",
			order = 6,
		}
		canvas.line { from = hand, to = middle, width_m = 0.07, color = "#fff0c2", order = 6 }
		canvas.draw {
			shape = "box",
			at = middle,
			size_m = digging.ticks / digging.needs,
			color = "#ffd95e",
			opacity = 0.6,
			order = 6,
		}
	end
end

local function goal_place(state: State, planet: Planet): Position?
	local goal = goals.LIST[state.goal]
	local name = goal and goal.points_to
	if name == "ship" then
		return state.ship.body.position + vector.create(0, 2.4)
	end
	for _, site in sites.on(state, planet) do
		if site.kind == name then
			return sites.corner(site) + sites.DOOR + vector.create(0, 2.9)
		end
	end
	local outcrop = name and planet.id == state.home.planet.id and state.outcrops[name]
	if outcrop and not sites.over(state, planet, outcrop.x - 1, 2) then
		return canvas.nearest(outcrop, camera.position) + vector.create(0, 0.6)
	end
	return nil
end

-- If the place is out of sight, the arrow waits at the edge of the picture and points the way.
local function draw_arrow(at: Position)
	local offset, most = at - camera.position, vector.create(13.5, 5.5)
	local shown = vector.max(vector.min(offset, most), -most)
	local way = if shown == offset then vector.create(0, -1) else vector.normalize(offset - shown)
	canvas.draw {
		sprite = "assets/arrow.png",
		at = camera.position + shown - way * (0.7 + 0.2 * math.sin(6 * time.elapsed_s)),
		rotation = rotation { roll_deg = math.deg(math.atan2(way.x, -way.y)) },
		order = 7,
	}
end

function surface.draw(state: State, planet: Planet)
	surface.draw_base(state, planet)
	local body = state.hero
	if not body or state.phase == "ending" then
		return
	elseif state.tool then
		draw_ghost(state, planet, state.tool)
	else
		draw_cursor(state, planet, body)
	end
	local place = goal_place(state, planet)
	if place then
		draw_arrow(place)
	end
end

return surface
