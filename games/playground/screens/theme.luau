--!strict
-- The look that all screens share.

local palette = require("palette")

local CONTROL_NAMES: { [string]: string } = {
	ShiftLeft = "Shift",
	ShiftRight = "Right Shift",
	ControlLeft = "Ctrl",
	ControlRight = "Right Ctrl",
	Escape = "Esc",
	MouseLeft = "Click",
	MouseRight = "Right click",
	PadSouth = "A",
	PadEast = "B",
	PadWest = "X",
	PadNorth = "Y",
	PadStart = "Start",
	PadSelect = "Select",
	LeftBumper = "LB",
	RightBumper = "RB",
	LeftTrigger = "LT",
	RightTrigger = "RT",
	LeftStick = "L3",
	RightStick = "R3",
}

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

local function is_on_gamepad(control: string): boolean
	return (
		control:match("^Pad")
		or control:match("Trigger")
		or control:match("Bumper")
		or control:match("Stick")
	) ~= nil
end

-- The name of what the player has bound to an action on the device in their hands.
local function control_name(player: Player, action: string): string?
	for _, control in player.input.bound_to(action) do
		if is_on_gamepad(control) == ui.uses_gamepad() then
			return CONTROL_NAMES[control] or (control:gsub("(%l)([%u%d])", "%1 %2"))
		end
	end
	return nil
end

-- The key or button for an action, if there is one, and what it does.
function theme.hint(player: Player, action: string, text: string)
	local name = control_name(player, action)
	if not name then
		return
	end
	ui.panel({ direction = "row", gap = 6 }, function()
		ui.label(name, {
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
