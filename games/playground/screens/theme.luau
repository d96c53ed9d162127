--!strict
-- The look that all screens share.

local palette = require("palette")

local theme = { FAINT = "#a9bad6" }

function theme.apply()
	local size = ui.size()
	ui.theme {
		-- Half of a split screen is narrow, so all is drawn smaller there.
		height = math.max(720, 860 * size.y / size.x),
		accent = palette.gold,
		text = { color = palette.cream, text_size = 19 },
		panel = { background = `{palette.navy}e0`, corner = 16, padding = 16 },
		button = { background = "#34497a", corner = 12, padding = vector.create(18, 9, 0) },
		hover = { background = palette.coral },
		field = { background = "#0f1830", corner = 10 },
	}
end

function theme.clock(ticks: number): string
	return string.format("%d:%04.1f", ticks // 3600, ticks % 3600 // 6 / 10)
end

-- The key or button for an action, and what it does.
function theme.hint(player: Player, action: string, text: string)
	-- A gamepad's button comes last in each list.
	local controls = player.input.bound_to(action)
	local control = controls[if ui.uses_gamepad() then #controls else 1]
	ui.panel({ direction = "row", gap = 6 }, function()
		ui.label(control or "none", {
			background = palette.cream,
			color = palette.navy,
			corner = 6,
			padding = vector.create(7, 1, 0),
			text_size = 15,
		})
		ui.label(text, { text_size = 16 })
	end)
end

return theme
