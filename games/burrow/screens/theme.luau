--!strict
-- The look that all screens share. Text that goes through here is translated.

-- For each action, its key and its gamepad button.
local CONTROLS = {
	walk = { "W A S D", "Left stick" },
	look = { "Mouse", "Right stick" },
	jump = { "Space", "A" },
	use = { "E", "X" },
	choose = { "Enter", "A" },
	ask = { "F", "Y" },
	tidy = { "R", "B" },
	journal = { "J", "Select" },
}

local theme = { GOLD = "#ffd078", THOUGHT = "#c8e8ff", FAINT = "#b0b8c8", CLEAR = "#00000000" }

function theme.apply()
	ui.theme {
		accent = theme.GOLD,
		text = { text_size = 22, color = "#fff8ec", shadow = "#000000c0" },
		panel = { background = "#12101ce0", corner = 14, padding = 20, gap = 10 },
		button = { background = "#383048d0", corner = 9, padding = vector.create(16, 8) },
		hover = { background = "#6c4c38" },
	}
end

function theme.label(text: string, look: Style?)
	ui.label(language.translate(text), look)
end

function theme.button(text: string, action: string, focus: boolean?)
	ui.button { text = language.translate(text), action = action, focus = focus, style = { width = 280 } }
end

-- A key, drawn as one, and what it does.
function theme.control(action: string, text: string, size: number)
	ui.panel({ direction = "row", align = "center", gap = 10, text_size = size }, function()
		ui.panel({ background = "#fff0d0", corner = 6, padding = vector.create(9, 2) }, function()
			local name = CONTROLS[action][if ui.uses_gamepad() then 2 else 1]
			theme.label(name, { color = "#201820", shadow = theme.CLEAR })
		end)
		theme.label(text)
	end)
end

return theme
