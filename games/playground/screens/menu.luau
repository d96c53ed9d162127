--!strict
-- Each player's own menu. `draw` shows widgets, and `control` hears the actions that they send.

local chat = require("./chat")
local names = require("names")
local online = require("./online")
local palette = require("palette")
local party = require("party")
local records = require("records")
local rules = require("tag/rules")
local theme = require("./theme")
local types = require("types")

-- A slot of its own, so that the save which is made on leaving never replaces it.
local SLOT = "menu"
local TITLES: { [string]: string } = { main = "MENU", controls = "CONTROLS", online = "MULTIPLAYER" }
local BINDINGS = {
	{ action = "forward", text = "Forward" },
	{ action = "-forward", text = "Back" },
	{ action = "-right", text = "Left" },
	{ action = "right", text = "Right" },
	{ action = "jump", text = "Jump, brake" },
	{ action = "run", text = "Run" },
	{ action = "crouch", text = "Crouch, dive" },
	{ action = "use", text = "Get in or out" },
	{ action = "fire", text = "Tag beam" },
	{ action = "chat", text = "Chat" },
	{ action = "view", text = "First person" },
	{ action = "night", text = "Day or night" },
}

local menu = {}

-- The world cannot wait for one player while others play from afar.
function menu.holds_world(state: types.State): boolean
	for _, open in state.menus do
		if open.page ~= "chat" then
			return not party.has_guests(state)
		end
	end
	return false
end

local function obey_saves(state: types.State, keys: Input)
	if keys.pressed("save") then
		-- The save is taken when this tick ends, so it will not open paused.
		table.clear(state.menus)
		app.save { slot = SLOT, label = theme.clock(state.played_ticks) }
		state.notice = { text = "Progress saved", tick = time.tick }
	elseif keys.pressed("load") then
		app.load(SLOT)
	end
end

local function obey_main(state: types.State, player: Player)
	local keys = player.input
	local volume, name = keys.sent("volume"), keys.sent("name")
	if type(volume) == "number" then
		sound.set_volume("master", volume)
	end
	if type(name) == "string" then
		names.change(state, player, name)
	end

	if keys.pressed("tag") then
		table.clear(state.menus)
		events.emit("tag_wanted", player.id)
	elseif keys.pressed("quit") then
		state.menus[player.id] = nil
		app.quit()
	elseif keys.pressed("settings") then
		app.open_menu()
	elseif not net.is_remote(player) then
		obey_saves(state, keys)
		if keys.pressed("end_tag") and state.tag then
			state.menus[player.id] = nil
			rules.stop(state)
		end
	end
end

function menu.control(state: types.State, player: Player)
	local keys, open = player.input, state.menus[player.id]
	if not open then
		if keys.pressed("pause") then
			state.menus[player.id] = { page = "main", typed = "" }
		elseif keys.pressed("chat") and not state.shot then
			state.menus[player.id] = { page = "chat", typed = "" }
		end
		return
	end

	local page = keys.sent("page")
	if keys.pressed("pause") or keys.pressed("resume") then
		state.menus[player.id] = nil
	elseif type(page) == "string" and TITLES[page] then
		open.page = page
	elseif open.page == "chat" then
		chat.control(state, player, open)
	elseif open.page == "online" then
		online.control(state, player, open)
	else
		obey_main(state, player)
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

local function name_row(state: types.State, player: Player)
	local typed, usual = state.names[player.id] or "", names.remembered(1) or ""
	row("Name", function()
		ui.text_box { action = "name", text = typed, hint = `Player {player.id}`, max_chars = names.MAX_CHARS }
	end)
	-- Only a widget can take a guest's own profile to the server.
	if net.is_remote(player) and typed == "" and usual ~= "" then
		ui.button { text = `Call me {usual}`, action = "name", value = usual }
	end
end

local function main_page(state: types.State, player: Player)
	local is_local = not net.is_remote(player)
	ui.button { text = "Resume", action = "resume", focus = true }
	if not state.tag then
		local text = if party.count(state) < 2 then "Tag needs two players" else "Play tag"
		ui.button { text = text, action = "tag", enabled = rules.can_start(state) }
	elseif is_local then
		ui.button { text = "End the match", action = "end_tag" }
	end
	ui.button { text = "Multiplayer", action = "page", value = "online" }
	name_row(state, player)
	row("Volume", function()
		ui.slider { action = "volume", value = sound.volume("master"), step = 0.05 }
	end)
	ui.panel({ direction = "row" }, function()
		ui.button { text = "Controls", action = "page", value = "controls", style = { grow = true } }
		ui.button { text = "Settings", action = "settings", style = { grow = true } }
	end)
	if is_local then
		ui.panel({ direction = "row" }, function()
			ui.button { text = "Save", action = "save", style = { grow = true } }
			ui.button { text = "Load", action = "load", enabled = has_save(), style = { grow = true } }
		end)
		ui.button { text = "New game", action = "new_game" }
	end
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

function menu.draw(state: types.State, open: types.Menu, player: Player)
	ui.panel { anchor = "center", width = "100%", height = "100%", corner = 0, background = "#0a102480" }
	ui.panel(
		{ anchor = "center", width = 450, padding = 24, gap = 8, border = 3, border_color = palette.gold },
		function()
			ui.label(
				if open.page == "main" and time.paused then "PAUSED" else TITLES[open.page],
				{ text_size = 42, align = "center", color = palette.gold }
			)
			if open.page == "main" then
				main_page(state, player)
			elseif open.page == "online" then
				online.draw(state, open)
			else
				controls_page()
			end
		end
	)
end

return menu
