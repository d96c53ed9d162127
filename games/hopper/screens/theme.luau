--!strict
-- The look that all screens share.

local INK = "#2a1b3d"
local KEYS = { move = "Arrows", jump = "Space", up = "Up", down = "Down" }
local GAMEPAD = { move = "Stick", jump = "A", up = "Up", down = "Down" }

local theme = { GOLD = "#ffd95e" }

function theme.apply()
	ui.theme {
		-- A unit is then a pixel of the art.
		height = 216,
		accent = theme.GOLD,
		text = { font = "assets/pixels.ttf", text_size = 8, color = "#fff0c2", shadow = INK },
		panel = {
			image = "assets/panel.png",
			slice_px = 8,
			background = "#ffffff",
			corner = 0,
			padding = 10,
			gap = 5,
		},
		button = { background = "#4c4b7e", corner = 0, padding = vector.create(6, 3) },
		hover = { background = "#2c7a52" },
		field = { background = INK, corner = 0 },
	}
end

function theme.heading(text: string)
	ui.label(text, { text_size = 16, color = theme.GOLD, align = "center" })
end

function theme.clock(ticks: number): string
	return string.format("%d:%02d", ticks // 3600, ticks % 3600 // 60)
end

-- Fills in `{jump}` and the like, for the device in the player's hands.
function theme.with_controls(text: string): string
	return (text:gsub("{(%a+)}", if ui.uses_gamepad() then GAMEPAD else KEYS))
end

return theme
