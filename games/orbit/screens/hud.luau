--!strict
-- What is on the screen during play: the goal, the pack, power, and the build bar.

local catalog = require("base/catalog")
local goals = require("goals")
local helm = require("./helm")
local inside = require("play/inside")
local items = require("factory/items")
local labels = require("./labels")
local pack = require("base/pack")
local theme = require("./theme")
local types = require("types")

type State = types.State

local MARGIN, NOTICE_TICKS = 10, 150

local hud = {}

local function draw_goal(state: State)
	local goal = goals.LIST[state.goal]
	if not goal then
		return
	end
	local needs = goal.needs
	ui.panel({ anchor = "top_left", offset = vector.create(MARGIN, MARGIN), gap = 0 }, function()
		local progress = if needs then `  {math.min(goal.count(state), needs)}/{needs}` else ""
		ui.label(goal.text .. progress, { color = theme.GOLD, text_size = 30 })
		ui.label(theme.with_keys(goal.hint))
	end)
end

local function draw_stores(state: State)
	local base = state.planet and state.bases[state.planet.id]
	local carried = {}
	for item, count in state.pack do
		if count > 0 then
			table.insert(carried, item)
		end
	end
	if not base and #carried == 0 then
		return
	end
	ui.panel({ anchor = "top_right", offset = vector.create(-MARGIN, MARGIN), width = 130 }, function()
		if base then
			local supply, demand = state.factory.supply_kw[base.grid], state.factory.demand_kw[base.grid]
			local color = if demand > supply then theme.RED else "#94d454"
			ui.label(`{demand}/{supply} kW`, { color = color })
			theme.bar(demand / math.max(supply, 1), color)
		end
		for _, item in carried do
			theme.chip(item, tostring(state.pack[item]))
		end
	end)
end

local function draw_plan(state: State, plan: catalog.Plan)
	ui.panel({ anchor = "bottom_left", offset = vector.create(MARGIN, -MARGIN), gap = 0 }, function()
		theme.row(function()
			ui.label(plan.title, { color = theme.GOLD })
			for name, count in plan.cost do
				theme.chip(
					items.NUMBERS[name],
					tostring(count),
					if pack.count(state, name) < count then theme.RED else nil
				)
			end
		end, 12)
		ui.label(plan.about, { width = 400 })
	end)
end

local function draw_build_bar(state: State, tools: { string })
	local shown = state.tool
	ui.panel(
		{ anchor = "bottom_right", offset = vector.create(-MARGIN, -MARGIN), direction = "row", padding = 6 },
		function()
			for slot, kind in tools do
				local is_pointed_at = ui.button({
					action = `slot_{slot}`,
					icon = {
						image = "assets/tools.png",
						columns = 8,
						frame = catalog.PLANS[kind].icon,
						style = { width = 60, opacity = if pack.lack(state, kind) then 0.4 else 1 },
					},
					style = {
						padding = 5,
						image = if kind == state.tool then "assets/button_lit.png" else nil,
					},
				}, function()
					ui.label(
						tostring(slot),
						{ anchor = "top_left", offset = vector.create(7, 3), color = theme.GOLD }
					)
				end)
				shown = if is_pointed_at then kind else shown
			end
		end
	)
	if shown then
		draw_plan(state, catalog.PLANS[shown])
	end
end

local function draw_recipes()
	ui.panel({ anchor = "center", padding = 20, gap = 6 }, function()
		ui.label("What shall it make?", { text_size = 30, color = theme.GOLD, align = "center" })
		for slot, recipe in inside.ASSEMBLED do
			ui.button(
				{ action = `slot_{slot}`, focus = slot == 1, style = { justify = "start", gap = 12 } },
				function()
					ui.label(tostring(slot), { color = theme.GOLD, width = 12 })
					ui.panel({ width = 120, align = "start" }, function()
						theme.chip(recipe.makes, pack.title(recipe.makes))
					end)
					ui.label("from", { color = theme.FAINT })
					for _, ingredient in recipe.takes do
						theme.chip(ingredient.item, `{ingredient.count} {pack.title(ingredient.item)}`)
					end
				end
			)
		end
	end)
end

function hud.draw(state: State)
	local planet, body = state.planet, state.hero
	if planet and body then
		labels.draw(state, planet, body)
		draw_goal(state)
		draw_stores(state)
		if state.choosing then
			draw_recipes()
		else
			draw_build_bar(state, if state.workshop then catalog.INSIDE else catalog.OUTSIDE)
		end
	elseif state.ship.fuel > 0 or state.launches > 0 then
		helm.draw(state)
		draw_goal(state)
	else
		ui.label(
			`The fleet needs a home. Land on {state.home.planet.name}, and light a beacon.`,
			{ anchor = "top", offset = vector.create(0, 40), text_size = 30 }
		)
	end

	local notice = state.notice
	if notice and time.tick - notice.tick < NOTICE_TICKS then
		ui.panel({ anchor = "bottom", offset = vector.create(0, -120) }, function()
			ui.label(app.save_error() or notice.text, { color = theme.GOLD })
		end)
	end
end

return hud
