--!strict
-- What is shown during play. It has no buttons, which would free the mouse.

local acts = require("../hero/acts")
local compass = require("./compass")
local hands = require("../hero/hands")
local health = require("../behaviours/health")
local items = require("../items")
local pack = require("../pack")
local theme = require("./theme")
local types = require("../types")

local SLOT = 62
local OPENING_S = 10
local VICTORY_TICKS = 12 * 60

local hud = {}

-- One who joins late needs the same first words.
local function opening_left_s(hero: types.Hero): number
	return (hero.arrived_s or 0) + OPENING_S - time.elapsed_s
end

local function draw_hearts(hero: types.Hero)
	ui.panel({ anchor = "top_left", offset = vector.create(22, 20), direction = "row", gap = 2 }, function()
		for index = 1, health.HEARTS do
			theme.icon(if index <= hero.hearts then "heart" else "lost_heart", { width = 38 })
		end
	end)
end

local function draw_fires(state: types.State)
	ui.panel({ anchor = "top_right", offset = vector.create(-22, 18), direction = "row", gap = 0 }, function()
		for index in state.cairns do
			theme.icon("flame", { width = 38, color = if index <= state.lit then "#ffffff" else "#30282490" })
		end
	end)
end

-- In the corner, to leave the hero in the clear.
local function draw_hotbar(hero: types.Hero)
	ui.panel(
		{ anchor = "bottom_left", offset = vector.create(22, -20), direction = "row", gap = 5, align = "end" },
		function()
			for index = 1, pack.COLUMNS do
				local is_selected = index == hero.selected
				local size = if is_selected then SLOT + 10 else SLOT
				ui.panel({
					width = size,
					height = size,
					image = "assets/slot.png",
					slice_px = 16,
					background = if is_selected then "#ffffff" else "#ffffffc0",
					corner = 9,
					border = if is_selected then 3 else 0,
					border_color = theme.GOLD,
				}, function()
					theme.stack(hero.slots[index], size)
					ui.label(tostring(index), {
						anchor = "top_left",
						offset = vector.create(9, 6),
						text_size = 13,
						color = theme.FADED,
					})
				end)
			end
		end
	)
end

local function draw_hints(hero: types.Hero, player: Player)
	local kind = hero.slots[hero.selected].kind
	ui.panel({
		anchor = "bottom_right",
		offset = vector.create(-22, -20),
		gap = 6,
		padding = 10,
		background = "#1c120b80",
	}, function()
		local verb = kind and items.KINDS[kind].verb
		if verb then
			theme.hint(player, "use", verb)
		end
		if kind then
			theme.hint(player, "drop", "Drop")
		elseif opening_left_s(hero) > 0 then
			theme.key(if ui.uses_gamepad() then "Stick" else "WASD", "Move")
			theme.hint(player, "run", "Sprint")
		end
		theme.hint(player, "dig", "Dig")
		theme.hint(player, "pile", "Pile up")
		theme.hint(player, "pack", "Pack")
		theme.hint(player, "menu", "Menu")
	end)
end

local function draw_bar(at: Position, share: number, color: string, width: number)
	ui.panel(
		{ at = at, width = width, height = 10, padding = 2, corner = 5, background = theme.SHADE },
		function()
			ui.panel { width = (width - 4) * share, height = 6, corner = 3, background = color }
		end
	)
end

local function draw_prompt(state: types.State, entity: Entity, player: Player)
	local function prompt(at: Position, text: string)
		ui.panel({ at = at, background = theme.SHADE, padding = vector.create(10, 7) }, function()
			theme.hint(player, "interact", text)
		end)
	end
	local hero = entity.data :: types.Hero
	local cairn, item = hands.within_reach(state, entity)
	if hero.act and hero.act.cairn then
		draw_bar(
			hero.act.cairn.stones.position + vector.create(0, 2, 0),
			acts.progress(hero.act),
			theme.GOLD,
			120
		)
	elseif cairn then
		local has_wood = pack.find(hero.slots, "firewood")
		prompt(
			cairn.stones.position + vector.create(0, 2, 0),
			if has_wood then "Light the cairn" else "Needs firewood"
		)
	elseif item then
		prompt(item.position + vector.create(0, 0.9, 0), item.data.title)
	end
end

local function draw_wolves(from: Position)
	for _, wolf in world.find { tag = "wolf", near = from, within_m = 20 } do
		local share = wolf.data.health / wolf.data.full_health
		if share < 1 then
			draw_bar(wolf.position + vector.create(0, 1.3, 0), share, "#e8483c", 56)
		end
	end
end

local function draw_friends(state: types.State, entity: Entity)
	for id, other in state.heroes do
		if other ~= entity then
			local distance_m = other.position:distance(entity.position)
			ui.label(if distance_m < 30 then `Player {id}` else `Player {id}, {math.round(distance_m)} m`, {
				at = other.position + vector.create(0, 2.05, 0),
				text_size = 15,
				padding = vector.create(9, 2),
				corner = 10,
				background = theme.FRIEND,
			})
		end
	end
end

local function draw_words(hero: types.Hero)
	local text, left_ticks = "Gather firewood, and light the five cairns", opening_left_s(hero) * 60
	if hero.notice then
		text, left_ticks = hero.notice.text, hero.notice.until_tick - time.tick
	end
	if left_ticks > 0 then
		ui.label(text, {
			anchor = "bottom",
			-- A narrow screen has no room beside the hotbar.
			offset = vector.create(0, if ui.size().x > 1200 then -32 else -104),
			padding = vector.create(18, 6),
			corner = 18,
			background = "#1c120b80",
			opacity = math.min(left_ticks / 30, 1),
		})
	end
end

local function draw_victory(seconds: number, age_ticks: number)
	local best_s: number = profile.best_s or seconds
	ui.panel({
		anchor = "top",
		offset = vector.create(0, 80),
		image = "assets/panel.png",
		slice_px = 16,
		padding = vector.create(44, 24),
		align = "center",
		gap = 4,
		opacity = math.min(age_ticks / 30, (VICTORY_TICKS - age_ticks) / 30, 1),
	}, function()
		ui.label("Every cairn is lit", { text_size = 38, color = theme.GOLD })
		local record = if seconds <= best_s then "your best time" else `your best is {theme.clock(best_s)}`
		ui.label(`{theme.clock(seconds)}, {record}`, { text_size = 24 })
		ui.label(
			"The light returns, and the valley goes on for ever.",
			{ text_size = 17, color = theme.FADED }
		)
	end)
end

function hud.draw(state: types.State, entity: Entity, player: Player)
	local hero = entity.data :: types.Hero
	theme.veil("#c01810", 0.25 * hero.pain)
	draw_friends(state, entity)
	if hero.hearts > 0 then
		draw_wolves(entity.position)
		draw_prompt(state, entity, player)
	end
	draw_hearts(hero)
	draw_fires(state)
	compass.draw(state, entity, player.camera.forward)
	draw_hotbar(hero)
	draw_hints(hero, player)
	draw_words(hero)
	if state.finished_s and state.finished_tick and time.tick < state.finished_tick + VICTORY_TICKS then
		draw_victory(state.finished_s, time.tick - state.finished_tick)
	end
	theme.veil("#000000", hero.darkness)
end

return hud
