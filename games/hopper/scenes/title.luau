--!strict
-- The title screen, in front of the frog's home.

local stage = require("stage")
local theme = require("screens/theme")

local title = {}

function title.start(_state: unknown)
	stage.build("home", { backdrop = "meadow", ambient = "#ffffff" })
	local logo = world.spawn { sprite = "assets/logo.png", at = position(12, 10.25), order = 10 }
	tween.start { target = logo, to = { position = position(12, 10.6) }, ticks = 100, loops = true }
end

function title.tick(_state: unknown)
	if (input.pressed("play") or input.pressed("jump")) and not scene.changing then
		scene.load("scenes/meadow", { fade_s = 0.6 })
	end
end

function title.draw(_state: unknown)
	if scene.changing then
		return
	end
	ui.panel({ anchor = "center", offset = vector.create(0, 10), width = 84 }, function()
		ui.button { text = "Play", action = "play", focus = true }
		ui.button { text = "Quit", action = "quit" }
	end)
	ui.label(
		theme.with_controls("{move} to run    {jump} to jump"),
		{ anchor = "bottom", offset = vector.create(0, -2) }
	)
end

return title
