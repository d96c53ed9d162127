--!strict
-- Words over things in the world: what goes into a workshop and what comes out, and what a key would do.

local catalog = require("base/catalog")
local doors = require("play/doors")
local ground = require("cosmos/ground")
local hands = require("play/hands")
local items = require("factory/items")
local pack = require("base/pack")
local rooms = require("base/rooms")
local ship = require("flight/ship")
local sites = require("base/sites")
local theme = require("./theme")
local types = require("types")
local works = require("factory/works")

type State = types.State

local labels = {}

local function above(at: Position, height_m: number): Position
	return at + vector.create(0, height_m)
end

local function prompt(at: Position, text: string)
	ui.panel({ at = at, padding = vector.create(10, 6) }, function()
		ui.label(theme.with_keys(text), { color = theme.GOLD })
	end)
end

local function draw_stock(state: State, node: number)
	for item, count in works.count(state.factory, node, works.tally()) do
		if count > 0 then
			theme.chip(item, tostring(count))
		end
	end
end

local function draw_sites(state: State, planet: Planet)
	for _, site in sites.on(state, planet) do
		local room = site.room
		if room and not works.is_empty(state.factory, room.depot) then
			local at = above(sites.corner(site) + sites.CRATE, -1.1)
			ui.panel(
				{ at = at, anchor = "top", direction = "row", padding = vector.create(10, 6), gap = 10 },
				function()
					draw_stock(state, room.depot)
				end
			)
		elseif site.node and not site.cable then
			ui.label("No workshop has room", { at = above(site.body.position, 3.6), color = theme.RED })
		end
	end
end

local function draw_outside(state: State, planet: Planet, body: Entity)
	draw_sites(state, planet)
	local workshop = doors.workshop_near(state, planet, body)
	if workshop then
		prompt(above(sites.corner(workshop) + sites.DOOR, -1.3), "[use]  Go in")
	elseif doors.is_at_ship(state, body) then
		prompt(above(state.ship.body.position, 2.4), `[use]  Fuel {state.ship.fuel}/{ship.TANK}`)
	end

	if state.tool == "drill" then
		local x, y = sites.spot("drill", state.cursor.at.x)
		local item = ground.ore_under(x, y, 2) or items.NUMBERS.stone
		theme.floating(position(x + 1, y + 3.6), function()
			theme.chip(item, pack.title(item))
		end)
	elseif not state.tool and not state.digging then
		local x, y = hands.cell(state.cursor)
		local ore = ground.ore(x, y)
		if ore then
			ui.label(pack.title(ore), { at = position(x + 0.5, y + 1.1) })
		end
	end
end

local function draw_piece(state: State, piece: types.Piece)
	local plan, recipe = catalog.PLANS[piece.kind], works.recipe(state.factory, piece.node)
	local is_machine = plan and plan.needs_kw ~= nil
	ui.panel({ anchor = "bottom_left", offset = vector.create(10, -10), gap = 0 }, function()
		theme.row(function()
			local title = if plan
				then plan.title
				elseif piece.kind == "inlet" then "From a drill"
				else "To the crate"
			ui.label(title, { color = theme.GOLD })
			draw_stock(state, piece.node)
		end, 12)
		if recipe then
			local parts = {}
			for _, ingredient in recipe.takes do
				table.insert(parts, `{ingredient.count} {pack.title(ingredient.item)}`)
			end
			ui.label(`{table.concat(parts, " + ")} > {pack.title(recipe.makes)}`)
		end
		local keys = (if is_machine then "[work]: load, take" else "[work]: take")
			.. (if piece.kind == "assembler"
				then "   [turn]: recipe"
				elseif piece.kind == "belt" then "   [turn]: turn"
				else "")
			.. (if plan then "   [remove]: remove" else "")
		ui.label(theme.with_keys(keys), { color = theme.FAINT })
	end)
end

function labels.draw(state: State, planet: Planet, body: Entity)
	local room = state.workshop and state.workshop.room
	if room then
		local piece = not state.tool and rooms.at(room, hands.cell(state.cursor))
		if piece then
			draw_piece(state, piece)
		end
	else
		draw_outside(state, planet, body)
	end

	theme.floating(above(body.position, 1.8), function()
		for _, gain in state.gains do
			if time.tick - gain.tick < pack.GAIN_TICKS then
				theme.chip(gain.item, `+{gain.count} {pack.title(gain.item)}`)
			end
		end
	end)
end

return labels
