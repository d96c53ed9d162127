--!strict
-- The last words, which depend on what was found.

local cues = require("../story/cues")

local talk: Conversation = {
	start = {
		{ text = "You will wake in your own bed, the usual size, with moss on your boots." },
		{
			when = cues.is_finished("jar"),
			text = "Tonight you will open the window, and read the last chapter aloud.",
		},
		{ text = "And from now on, you will take two lumps of sugar. One is for the lawn." },
	},
}

return talk
