--!strict
-- The pause menu. `draw` shows widgets, and `tick` hears the actions that they send.

local theme = require("./theme")

local VOLUMES = { { group = "music", text = "Music" }, { group = "effects", text = "Sounds" } }

local pause = {}

function pause.tick()
	if input.pressed("pause") then
		time.paused = not time.paused
	end
	if not time.paused then
		return
	end
	for _, volume in VOLUMES do
		local sent = input.sent(`{volume.group}_volume`)
		if type(sent) == "number" then
			sound.set_volume(volume.group, sent)
		end
	end
end

function pause.draw()
	if not time.paused then
		return
	end
	ui.panel({ anchor = "center", width = 150 }, function()
		theme.heading("Paused")
		ui.button { text = "Resume", action = "pause", focus = true }
		ui.button { text = "Settings", action = "settings" }
		for _, volume in VOLUMES do
			ui.panel({ direction = "row", justify = "fill" }, function()
				ui.label(volume.text)
				ui.slider {
					action = `{volume.group}_volume`,
					value = sound.volume(volume.group),
					step = 0.1,
					style = { width = 80, height = 10 },
				}
			end)
		end
		ui.button { text = "Back to title", action = "new_game" }
	end)
end

return pause
