--!strict
-- A line of news, which the HUD shows for a moment.

local types = require("types")

local notice = {}

function notice.say(state: types.State, text: string)
	state.notice = { text = text, tick = time.tick }
end

function notice.refuse(state: types.State, reason: string)
	notice.say(state, reason)
	sound.play { file = "assets/refuse.wav" }
end

return notice
