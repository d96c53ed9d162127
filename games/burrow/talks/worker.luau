--!strict
-- Any worker ant. They all know the same things.

local cues = require("../story/cues")

local talk: Conversation = {
	start = {
		{ speaker = "Worker", text = "Busy, busy. Walk and talk. No, just talk.", jump = "ask" },
	},
	ask = {
		{
			speaker = "Worker",
			text = "Well?",
			choices = {
				{ text = "Do you know who I am?", jump = "giant" },
				{ text = "What are the leaves for?", jump = "leaves", once = true },
				{ text = "Is the Queen angry?", jump = "queen", once = true },
				{ text = "I'll let you get on." },
			},
		},
	},
	giant = {
		{
			speaker = "Worker",
			text = "No. But you're dressed like the Yellow Giant, who lies on the lawn and stares at us.",
		},
		{
			speaker = "Worker",
			text = "Two legs. Red feet. Blots out the sun. I have to lie down just thinking of it.",
		},
		{ call = cues.finish("giant"), jump = "ask" },
	},
	leaves = { { speaker = "Worker", text = "For carrying.", jump = "ask" } },
	queen = {
		{
			speaker = "Worker",
			text = "She says that ants never forget, and always pay back. She says it a lot.",
			jump = "ask",
		},
	},
}

return talk
