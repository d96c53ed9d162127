--!strict
-- The pause menu. `draw` shows widgets, and `control` hears the actions that they send.

local palette = require("palette")
local records = require("records")
local theme = require("./theme")
local types = require("types")

-- A slot of its own, so that the save which is made on leaving never replaces it.
local SLOT = "menu"
local BINDINGS = {
	{ action = "forward", text = "Forward" },
	{ action = "-forward", text = "Back" },
	{ action = "-right", text = "Left" },
	{ action = "right", text = "Right" },
	{ action = "jump", text = "Jump, brake" },
	{ action = "run", text = "Run" },
	{ action = "crouch", text = "Crouch, dive" },
	{ action = "use", text = "Get in or out" },
	{ action = "view", text = "First person" },
	{ action = "night", text = "Day or night" },
}

local menu = {}

function menu.close(state: types.State)
	state.menu, time.paused = nil, false
end

function menu.control(state: types.State, player: Player)
	local keys, open = player.input, state.menu
	if not open then
		if keys.pressed("pause") then
			state.menu, time.paused = { player_id = player.id, page = "main" }, true
		end
		return
	elseif open.player_id ~= player.id then
		return
	end

	local page, volume, name = keys.sent("page"), keys.sent("volume"), keys.sent("name")
	if type(page) == "string" then
		open.page = page
	end
	if type(volume) == "number" then
		sound.set_volume("master", volume)
	end
	if type(name) == "string" then
		records.rename(player.id, name)
	end

	if keys.pressed("pause") or keys.pressed("resume") then
		menu.close(state)
	elseif keys.pressed("save") then
		-- The save is taken when this tick ends, so it will not open paused.
		menu.close(state)
		app.save { slot = SLOT, label = theme.clock(state.played_ticks) }
		state.notice = { text = "Progress saved", tick = time.tick }
	elseif keys.pressed("load") then
		app.load(SLOT)
	elseif keys.pressed("quit") then
		menu.close(state)
		app.quit()
	end
end

local function row(text: string, widget: () -> ())
	ui.panel({ direction = "row", justify = "fill" }, function()
		ui.label(text, { color = theme.FAINT })
		widget()
	end)
end

local function has_save(): boolean
	for _, save in app.saves() do
		if save.slot == SLOT then
			return true
		end
	end
	return false
end

local function main_page(player: Player)
	ui.button { text = "Resume", action = "resume", focus = true }
	row("Name", function()
		ui.text_box {
			action = "name",
			text = records.typed_name(player.id),
			hint = `Player {player.id}`,
			max_chars = 16,
		}
	end)
	row("Volume", function()
		ui.slider { action = "volume", value = sound.volume("master"), step = 0.05 }
	end)
	ui.button { text = "Controls", action = "page", value = "controls" }
	ui.panel({ direction = "row" }, function()
		ui.button { text = "Save", action = "save", style = { grow = true } }
		ui.button { text = "Load", action = "load", enabled = has_save(), style = { grow = true } }
	end)
	ui.button { text = "New game", action = "new_game" }
	ui.button { text = "Quit", action = "quit" }
	local best = records.best()
	if best then
		ui.label(
			`Best: {theme.clock(best.ticks)}, by {best.name}`,
			{ align = "center", color = palette.gold }
		)
	end
end

local function controls_page()
	for _, binding in BINDINGS do
		row(binding.text, function()
			ui.binding(binding.action, { width = 220, text_size = 16, padding = 6 })
		end)
	end
	ui.button { text = "Done", action = "page", value = "main", focus = true }
end

function menu.draw(open: types.Menu, player: Player)
	ui.panel { anchor = "center", width = "100%", height = "100%", corner = 0, background = "#0a102480" }
	ui.panel(
		{ anchor = "center", width = 410, padding = 26, gap = 10, border = 3, border_color = palette.gold },
		function()
			ui.label(
				if open.page == "main" then "PAUSED" else "CONTROLS",
				{ text_size = 42, align = "center", color = palette.gold }
			)
			if open.player_id ~= player.id then
				ui.label(`by {records.name(open.player_id)}`, { align = "center" })
			elseif open.page == "main" then
				main_page(player)
			else
				controls_page()
			end
		end
	)
end

return menu
