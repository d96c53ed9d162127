--!strict
-- The pause menu.

local screens = require("../hero/screens")
local theme = require("./theme")
local types = require("../types")

local VOLUME_TITLES: { [string]: string } = { music = "Music", effects = "Sounds" }
local CONTROLS = {
	{ action = "jump", title = "Jump" },
	{ action = "run", title = "Sprint" },
	{ action = "interact", title = "Take, light" },
	{ action = "use", title = "Swing, eat" },
	{ action = "drop", title = "Drop" },
	{ action = "dig", title = "Dig" },
	{ action = "pile", title = "Pile up" },
}

local menu = {}

local function has_save(): boolean
	for _, save in app.saves() do
		if save.slot == screens.SAVE_SLOT then
			return true
		end
	end
	return false
end

local function draw_choices(player: Player)
	local is_local = not net.is_remote(player)
	ui.button { text = "Resume", action = "choose", value = "resume", focus = true }
	ui.button { text = "Multiplayer", action = "choose", value = "company" }
	ui.button { text = "Settings", action = "choose", value = "settings" }
	ui.button { text = "Save", action = "choose", value = "save", enabled = is_local }
	ui.button { text = "Load", action = "choose", value = "load", enabled = is_local and has_save() }
	ui.button { text = "New game", action = "choose", value = "new", enabled = is_local }
	ui.button { text = "Quit", action = "choose", value = "quit" }
end

local function setting(title: string, widget: () -> ())
	ui.panel({ direction = "row" }, function()
		ui.label(title, { width = 110, text_size = 18 })
		widget()
	end)
end

local function draw_settings()
	for _, group in screens.VOLUMES do
		setting(VOLUME_TITLES[group], function()
			ui.slider {
				action = `volume_{group}`,
				value = sound.volume(group),
				step = 0.1,
				style = { width = 230 },
			}
		end)
	end
	for _, control in CONTROLS do
		setting(control.title, function()
			ui.binding(
				control.action,
				{ width = 230, text_size = 15, padding = vector.create(10, 9), align = "center" }
			)
		end)
	end
end

function menu.draw(state: types.State, player: Player)
	theme.board("The Valley", function()
		local best = if profile.best_s then `   ·   Best {theme.clock(profile.best_s)}` else ""
		local clock = theme.clock(state.finished_s or time.elapsed_s)
		ui.label(
			`{state.lit} of {#state.cairns} cairns lit   ·   {clock}{best}`,
			{ align = "center", text_size = 17, color = theme.FADED }
		)
		ui.panel({ direction = "row", gap = 36, align = "fill" }, function()
			ui.panel({ width = 220, justify = "fill" }, function()
				draw_choices(player)
			end)
			ui.panel({}, draw_settings)
		end)
	end)
end

return menu
