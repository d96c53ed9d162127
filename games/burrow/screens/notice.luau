--!strict
-- A line at the top of the screen, for a few seconds.

local types = require("../types")

local SHOWN_S = 4

local notice = {}

function notice.say(state: types.State, text: string)
	state.notice = { text = text, until_s = time.elapsed_s + SHOWN_S }
end

function notice.draw(state: types.State)
	local shown = state.notice
	if shown and time.elapsed_s < shown.until_s then
		local opacity = math.min(shown.until_s - time.elapsed_s, 1)
		ui.panel(
			{ anchor = "top", offset = vector.create(0, 130), opacity = opacity, padding = 12 },
			function()
				ui.label(language.translate(shown.text))
			end
		)
	end
end

return notice
