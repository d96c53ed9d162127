--!strict
-- The title, the pause menu and the ending. `draw` shows widgets, and `tick` hears the actions that they
-- send.

local notice = require("play/notice")
local story = require("story")
local theme = require("./theme")
local types = require("types")

local CONTROLS = {
	{ "[right]", "Walk, steer" },
	{ "[jump]", "Jet pack, thrust" },
	{ "[work]", "Dig, build, load" },
	{ "[remove]", "Take down" },
	{ "[use]", "Go in or out" },
	{ "[turn]", "Turn a belt, pick a recipe" },
	{ "I J K L", "Aim without a mouse" },
}

local menus = {}

function menus.tick(state: types.State)
	local volume = input.sent("volume")
	if type(volume) == "number" then
		sound.set_volume("master", volume)
	end
	if input.pressed("quit") then
		app.quit()
	elseif input.pressed("continue") then
		app.load()
	elseif input.pressed("to_title") then
		app.new_game()
	elseif state.phase == "title" then
		if input.pressed("begin") then
			story.begin(state)
		end
	elseif state.phase == "ending" then
		if input.pressed("play_on") then
			story.play_on(state)
		end
	elseif input.pressed("save") then
		-- The save is taken when this tick ends, so it will not open paused.
		time.paused = false
		app.save { label = theme.clock(state.played_ticks) }
		notice.say(state, "Saved")
	elseif input.pressed("settings") then
		app.open_menu()
	elseif input.pressed("pause") then
		time.paused = not time.paused
	end
end

local function main_save(): Save?
	for _, save in app.saves() do
		if not save.slot then
			return save
		end
	end
	return nil
end

local function button(text: string, action: string, focus: boolean?)
	ui.button { text = text, action = action, focus = focus, style = { width = 260, text_size = 30 } }
end

local function draw_title()
	local look: Style = {
		anchor = "left",
		offset = vector.create(30, 0),
		background = "#ffffff00",
		align = "center",
		gap = 10,
	}
	ui.panel(look, function()
		ui.image { image = "assets/logo.png", style = { width = 460 } }
		ui.label("Dig. Automate. Take off.", { color = theme.FAINT, padding = 10 })
		local save = main_save()
		if save then
			button("Continue", "continue", true)
		end
		button("New game", "begin", not save)
		button("Quit", "quit")
	end)
end

local function draw_pause()
	ui.panel({ anchor = "center", direction = "row", align = "center", padding = 28, gap = 36 }, function()
		ui.panel({ gap = 8, align = "center" }, function()
			ui.label("Paused", { text_size = 50, color = theme.GOLD })
			button("Resume", "pause", true)
			button("Save", "save")
			button("Settings", "settings")
			button("Title screen", "to_title")
			theme.row(function()
				ui.label("Volume")
				ui.slider {
					action = "volume",
					value = sound.volume("master"),
					step = 0.05,
					style = { width = 180 },
				}
			end, 12)
		end)
		ui.panel({ gap = 10 }, function()
			for _, control in CONTROLS do
				theme.row(function()
					ui.label(theme.with_keys(control[1]), { width = 110, color = theme.GOLD })
					ui.label(control[2])
				end)
			end
		end)
	end)
end

local function draw_ending(state: types.State)
	local made = 0
	for _, count in state.factory.made do
		made += count
	end
	ui.panel(
		{ anchor = "left", offset = vector.create(40, 0), padding = 24, gap = 10, align = "center" },
		function()
			ui.label("The beacon is lit", { text_size = 40, color = theme.GOLD })
			ui.label(`The fleet is on its way to {state.home.planet.name}.`)
			ui.label(`Time {theme.clock(state.played_ticks)}   Items made {made}`, { color = theme.FAINT })
			button("Keep playing", "play_on", true)
			button("Title screen", "to_title")
		end
	)
end

function menus.draw(state: types.State)
	if state.phase == "title" then
		draw_title()
	elseif time.paused then
		draw_pause()
	elseif state.ending_ticks >= story.ENDING_TICKS then
		draw_ending(state)
	end
end

return menus
