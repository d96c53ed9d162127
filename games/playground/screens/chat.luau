--!strict
-- Chat. The server passes each line on, and each screen keeps the last few in its `view`.

local names = require("names")
local palette = require("palette")
local theme = require("./theme")
local types = require("types")

local LINES, SHOWN_TICKS = 6, 10 * 60
-- For those with only a gamepad.
local PHRASES = { "Hello!", "Tag?", "Good game!" }

local chat = { MAX_CHARS = 100 }

function chat.announce(text: string, who: string?)
	net.send { name = "chat", value = { who = who, text = text } }
end

function chat.control(state: types.State, player: Player, open: types.Menu)
	local draft, said = player.input.sent("draft"), player.input.sent("say")
	if type(draft) == "string" then
		open.typed = draft
	end
	if type(said) == "string" then
		if said:match("%S") then
			chat.announce(said, names.of(state, player.id))
		end
		state.menus[player.id] = nil
	end
end

function chat.receive(view: types.View, line: { who: string?, text: string })
	local lines: { types.Line } = view.chat or {}
	table.insert(lines, { who = line.who, text = line.text, tick = time.tick })
	if #lines > LINES then
		table.remove(lines, 1)
	end
	view.chat = lines
end

local function draw_line(line: types.Line, opacity: number)
	ui.label(if line.who then `{line.who}: {line.text}` else line.text, {
		text_size = 17,
		color = if line.who then nil else theme.FAINT,
		background = `{palette.navy}d0`,
		padding = vector.create(10, 3, 0),
		corner = 9,
		opacity = opacity,
	})
end

local function draw_box(open: types.Menu)
	ui.panel(
		{ background = `{palette.navy}e0`, padding = 8, corner = 12, width = "100%", gap = 6 },
		function()
			ui.text_box {
				action = "draft",
				submit = "say",
				text = open.typed,
				hint = "Type, and press Enter",
				focus = true,
				max_chars = chat.MAX_CHARS,
				style = { width = "100%" },
			}
			ui.panel({ direction = "row", gap = 6, text_size = 15 }, function()
				for index, phrase in PHRASES do
					ui.button {
						text = phrase,
						action = "say",
						value = phrase,
						focus = index == 1 and ui.uses_gamepad(),
						style = { padding = 6, grow = true },
					}
				end
				ui.button { text = "Close", action = "resume", style = { padding = 6, grow = true } }
			end)
		end
	)
end

function chat.draw(view: types.View, open: types.Menu?)
	local lines: { types.Line } = view.chat or {}
	ui.panel({
		anchor = "bottom_left",
		offset = vector.create(16, -76, 0),
		width = 400,
		padding = 0,
		gap = 3,
		align = "start",
		background = "#00000000",
	}, function()
		for _, line in lines do
			local left_ticks = line.tick + SHOWN_TICKS - time.tick
			-- A new game sets the clock back.
			if open or (left_ticks > 0 and left_ticks < 2 * SHOWN_TICKS) then
				draw_line(line, if open then 1 else math.min(left_ticks / 30, 1))
			end
		end
		if open then
			draw_box(open)
		end
	end)
end

return chat
