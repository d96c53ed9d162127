--!strict
-- The look that all screens share.

local items = require("factory/items")

local CONTROL_NAMES: { [string]: string } = {
	MouseLeft = "Click",
	MouseRight = "Right click",
	Escape = "Esc",
	PadSouth = "A",
	PadEast = "B",
	PadWest = "X",
	PadNorth = "Y",
	LeftTrigger = "LT",
	RightTrigger = "RT",
	LeftStickY = "Up",
}

local theme = { GOLD = "#ffd95e", FAINT = "#9ba9cc", RED = "#f46a55", INK = "#2a1b3d" }

function theme.apply()
	ui.theme {
		accent = theme.GOLD,
		text = { font = "assets/font.ttf", text_size = 20, color = "#fffdf5", shadow = theme.INK },
		panel = {
			image = "assets/panel.png",
			slice_px = 8,
			background = "#ffffff",
			corner = 0,
			padding = 12,
			gap = 4,
		},
		button = {
			image = "assets/button.png",
			slice_px = 8,
			background = "#ffffff",
			corner = 0,
			padding = 10,
		},
		hover = { image = "assets/button_lit.png", background = "#ffffff" },
		field = { background = theme.INK, corner = 0 },
	}
end

function theme.clock(ticks: number): string
	return string.format("%d:%02d", ticks // 3600, ticks % 3600 // 60)
end

-- Replaces each `[action]` with the name of its control on the device in the player's hands.
function theme.with_keys(text: string): string
	return (
		text:gsub("%[([%w_]+)%]", function(action: string): string
			if action == "right" then
				return if ui.uses_gamepad() then "Left stick" else "A/D"
			end
			for _, control in input.bound_to(action) do
				local is_pad = control:find("^Pad") or control:find("Trigger") or control:find("Stick")
				if (is_pad ~= nil) == ui.uses_gamepad() then
					return CONTROL_NAMES[control] or control
				end
			end
			return "RB"
		end)
	)
end

function theme.row(body: () -> (), gap: number?)
	ui.panel({ direction = "row", align = "center", gap = gap or 4 }, body)
end

-- An item's icon, and some words after it.
function theme.chip(item: number, text: string, color: string?)
	theme.row(function()
		ui.image { image = "assets/icons.png", columns = #items.NAMES, frame = item, style = { width = 30 } }
		ui.label(text, { color = color })
	end)
end

function theme.bar(share: number, color: string)
	ui.panel({ width = "100%", height = 8, background = theme.INK, padding = 2, align = "start" }, function()
		ui.panel { width = `{100 * math.clamp(share, 0, 1)}%`, height = 4, background = color }
	end)
end

-- A bare panel over a place in the world.
function theme.floating(at: Position, body: () -> ())
	ui.panel({ at = at, background = "#ffffff00", padding = 0, gap = 0, align = "center" }, body)
end

return theme
