--!strict
-- Wood, brass and parchment, and the small pieces that every screen is made of.

local types = require("../types")

local ICONS: { [string]: number } =
	{ staff = 1, torch = 2, apple = 3, firewood = 4, mushroom = 5, heart = 6, lost_heart = 7, flame = 8 }
local CONTROL_NAMES: { [string]: string } = {
	MouseLeft = "Click",
	ShiftLeft = "Shift",
	Escape = "Esc",
	PadSouth = "A",
	PadEast = "B",
	PadWest = "X",
	PadNorth = "Y",
	PadStart = "Start",
	PadSelect = "Select",
	RightStick = "R3",
	LeftTrigger = "LT",
	RightTrigger = "RT",
}

local theme = {}

theme.PARCHMENT = "#fbeed2"
theme.FADED = "#c9b28c"
theme.GOLD = "#ffc955"
theme.FRIEND = "#2f7f9e"
theme.INK = "#22150d"
theme.SHADE = "#1c120bb8"

function theme.apply()
	ui.theme {
		accent = theme.GOLD,
		text = { color = theme.PARCHMENT, text_size = 20, shadow = "#140a04d0" },
		-- Bare, since most panels only arrange things over the view.
		panel = { background = "#00000000", padding = 0 },
		button = {
			image = "assets/slot.png",
			slice_px = 16,
			background = "#e0d8cc",
			padding = vector.create(20, 11),
		},
		hover = { background = "#ffffff", color = theme.GOLD },
		field = { background = "#120b07" },
	}
end

function theme.icon(name: string, style: Style)
	ui.image { image = "assets/icons.png", columns = 4, rows = 2, frame = ICONS[name], style = style }
end

function theme.veil(color: string, opacity: number)
	if opacity > 0 then
		ui.panel {
			anchor = "center",
			width = "100%",
			height = "100%",
			corner = 0,
			background = color,
			opacity = opacity,
		}
	end
end

-- A framed board in the middle of the screen.
function theme.board(title: string, body: () -> ())
	theme.veil("#0c0804", 0.4)
	ui.panel({
		anchor = "center",
		image = "assets/panel.png",
		slice_px = 16,
		padding = vector.create(36, 28),
		gap = 14,
	}, function()
		ui.label(title, { text_size = 34, color = theme.GOLD, align = "center" })
		body()
	end)
end

-- A key cap, and what it does.
function theme.key(control: string, text: string)
	ui.panel({ direction = "row", gap = 8 }, function()
		ui.label(CONTROL_NAMES[control] or control, {
			background = theme.PARCHMENT,
			color = theme.INK,
			shadow = "#00000000",
			text_size = 15,
			corner = 5,
			padding = vector.create(7, 2),
		})
		ui.label(text, { text_size = 18 })
	end)
end

local function is_on_gamepad(control: string): boolean
	return (
		control:match("^Pad")
		or control:match("Trigger")
		or control:match("Bumper")
		or control:match("Stick")
	) ~= nil
end

-- The same, for what the player has bound to an action on the device in their hands.
function theme.hint(player: Player, action: string, text: string)
	for _, control in player.input.bound_to(action) do
		if is_on_gamepad(control) == ui.uses_gamepad() then
			theme.key(control, text)
			return
		end
	end
end

-- What goes inside a slot's frame.
function theme.stack(slot: types.Slot, size: number)
	if slot.kind then
		theme.icon(slot.kind, { anchor = "center", width = size * 0.74 })
	end
	if slot.count > 1 then
		ui.label(
			tostring(slot.count),
			{ anchor = "bottom_right", offset = vector.create(-9, -5), text_size = 18 }
		)
	end
end

function theme.clock(seconds: number): string
	return string.format("%d:%02d", seconds // 60, math.floor(seconds % 60))
end

return theme
