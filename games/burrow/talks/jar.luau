--!strict
-- A memory that Glim shares.

local cues = require("../story/cues")

local talk: Conversation = {
	start = {
		{ text = "A glass house with holes in its roof. You made those holes, with a nail." },
		{
			speaker = "Glim",
			text = "One whole night I spent in there.",
			choices = {
				{ text = "I'm sorry, Glim." },
				{ text = "You were a very good lamp.", jump = "lamp" },
			},
		},
		{
			speaker = "Glim",
			text = "You did put in a leaf for me. It was the wrong leaf, but I noticed.",
			jump = "story",
		},
	},
	lamp = { { speaker = "Glim", text = "I was, wasn't I?", jump = "story" } },
	story = {
		{
			speaker = "Glim",
			text = "You read aloud by me until you fell asleep. I never heard how it ended.",
		},
		{ call = cues.finish("jar") },
	},
}

return talk
