--!strict
-- Glim finds the hero awake.

local cues = require("../story/cues")

local talk: Conversation = {
	start = {
		{ speaker = "Glim", text = "Oh, good, you're awake. Please don't scream. It echoes." },
		{
			speaker = "Glim",
			text = "I'm Glim. I expect you have questions.",
			choices = {
				{ text = "Where am I?", jump = "where" },
				{ text = "Why are you so big?", jump = "big" },
			},
		},
	},
	where = {
		{
			speaker = "Glim",
			text = "Under your own lawn. You are about as tall as a grain of rice.",
			jump = "errand",
		},
	},
	big = {
		{
			speaker = "Glim",
			text = "I'm the size I always was. You are about as tall as a grain of rice.",
			jump = "errand",
		},
	},
	errand = {
		{
			speaker = "Glim",
			text = "The Queen has sent for you. It's about what you did last spring, and I'm not to say more.",
		},
		{ speaker = "Glim", text = "Have a look at that white tower on the way. You may know it." },
		{ call = cues.open("why") },
		{ call = cues.open("teacup") },
	},
}

return talk
