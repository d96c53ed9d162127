--!strict
-- The title, the pause menu, the journal and the ending. `draw` shows widgets, and `tick` hears the actions
-- that they send.

local notice = require("./notice")
local opening = require("../story/opening")
local quests = require("../story/quests")
local theme = require("./theme")
local types = require("../types")

type State = types.State

local menus = {}

local function tick_options()
	local volume = input.sent("volume")
	if type(volume) == "number" then
		sound.set_volume("master", volume)
	end
	-- The choice is kept in the profile, so that it outlasts a load or a new game.
	if input.pressed("language") then
		profile.language = if language.current == "en" then "fr" else "en"
	end
	language.current = profile.language or "en"
end

local function tick_pause(state: State)
	if input.pressed("save") then
		-- The save is taken when this tick ends, so it will not open paused.
		time.paused = false
		app.save()
		notice.say(state, "Saved.")
	elseif input.pressed("settings") then
		app.open_menu()
	elseif input.pressed("pause") or input.pressed("journal") then
		time.paused = not time.paused
		state.is_reading = input.pressed("journal")
	end
end

function menus.tick(state: State)
	tick_options()
	if input.pressed("quit") then
		app.quit()
	elseif input.pressed("continue") then
		app.load()
	elseif input.pressed("to_title") then
		app.new_game()
	elseif state.phase == "title" and input.pressed("begin") then
		opening.begin(state)
	elseif state.phase == "playing" then
		tick_pause(state)
	end
end

-- It names the other language, in that language.
local function language_button()
	theme.button(if language.current == "en" then "Français" else "English", "language")
end

local function draw_title()
	ui.panel(
		{ anchor = "left", offset = vector.create(30, 0), background = theme.CLEAR, align = "center" },
		function()
			ui.image { image = "assets/logo.png", style = { width = 470 } }
			theme.label("A very small adventure", { text_size = 26, padding = 12 })
			local has_save = #app.saves() > 0
			if has_save then
				theme.button("Continue", "continue", true)
			end
			theme.button("New game", "begin", not has_save)
			language_button()
			theme.button("Quit", "quit")
		end
	)
end

local function draw_pause()
	ui.panel({ anchor = "center", direction = "row", align = "center", padding = 32, gap = 44 }, function()
		ui.panel({ gap = 10, align = "center" }, function()
			theme.label("Paused", { text_size = 44, color = theme.GOLD })
			theme.button("Resume", "pause", true)
			theme.button("Save", "save")
			theme.button("Settings", "settings")
			language_button()
			theme.button("Title screen", "to_title")
			theme.label("Volume", { color = theme.FAINT })
			ui.slider {
				action = "volume",
				value = sound.volume("master"),
				step = 0.05,
				style = { width = 280 },
			}
		end)
		ui.panel({ gap = 14 }, function()
			theme.control("walk", "Walk", 20)
			theme.control("look", "Look", 20)
			theme.control("jump", "Hop", 20)
			theme.control("use", "Talk, lift, put down", 20)
			theme.control("tidy", "Put the blocks back", 20)
			theme.control("ask", "Ask Glim", 20)
			theme.control("journal", "Journal", 20)
		end)
	end)
end

local function draw_journal()
	journal.show()
	ui.panel({ anchor = "bottom_right", background = theme.CLEAR }, function()
		theme.button("Resume", "journal", true)
	end)
end

local function draw_ending()
	ui.panel({ anchor = "left", offset = vector.create(50, 0), padding = 32, align = "center" }, function()
		ui.image { image = "assets/logo.png", style = { width = 300 } }
		theme.label("The end", { text_size = 44, color = theme.GOLD })
		local counts = { found = quests.keepsakes_found(), all = #quests.KEEPSAKES }
		ui.label(language.translate("Lost things found: {found} of {all}", counts), { padding = 8 })
		theme.button("Title screen", "to_title", true)
		theme.button("Quit", "quit")
	end)
end

function menus.draw(state: State)
	if state.phase == "title" then
		draw_title()
	elseif state.phase == "ended" then
		draw_ending()
	elseif state.is_reading then
		draw_journal()
	else
		draw_pause()
	end
end

return menus
