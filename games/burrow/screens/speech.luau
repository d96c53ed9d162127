--!strict
-- The line of a conversation, and its choices. `dialogue.show()` would do, with a plainer look.

local theme = require("./theme")

local speech = {}

function speech.draw(line: DialogueLine)
	local look: Style =
		{ anchor = "bottom", offset = vector.create(0, -24), width = 820, gap = 6, padding = 18 }
	ui.panel(look, function()
		if line.speaker then
			ui.label(line.speaker, { color = theme.GOLD, text_size = 19 })
		end
		-- Each line fades in, and what nobody says is the hero's own thought.
		local color = if line.speaker then nil else theme.THOUGHT
		ui.label(line.text, { text_size = 23, color = color, opacity = math.min((line.ticks + 2) / 14, 1) })
		for number, text in line.choices do
			local style: Style =
				{ width = "100%", justify = "start", text_size = 19, padding = vector.create(14, 5) }
			ui.button { text = text, action = "dialogue", value = number, focus = number == 1, style = style }
		end
		ui.panel({ width = "100%", align = "end" }, function()
			if #line.choices == 0 then
				theme.control("use", "Continue", 15)
			else
				theme.control("choose", "Choose", 15)
			end
		end)
	end)
end

return speech
