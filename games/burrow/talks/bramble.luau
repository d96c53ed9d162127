--!strict
-- The beetle, who is very strong and cannot swim.

local cues = require("../story/cues")

local talk: Conversation = {
	start = {
		{ when = cues.is_finished("pond"), jump = "after" },
		{ call = cues.open("pond") },
		{
			speaker = "Bramble",
			text = "Ahoy! Bramble, strongest in the burrow. I came to clear that rockfall, and then it rained.",
		},
		{
			speaker = "Bramble",
			text = "Out of a clear sky! From a great green spout!",
			choices = {
				{ text = "That may have been my watering can.", jump = "can" },
				{ text = "Can't you swim?", jump = "swim" },
			},
		},
	},
	can = { { speaker = "Bramble", text = "Honestly said. Then you can help me out of it.", jump = "corks" } },
	swim = { { speaker = "Bramble", text = "Superbly. Straight down.", jump = "corks" } },
	corks = {
		{
			speaker = "Bramble",
			text = "Cork floats. Fill the gaps between the stones, edge to edge. There are just three corks, so choose well.",
		},
	},
	after = {
		{
			speaker = "Bramble",
			text = "Dry feet! All six! Whatever she wants you for, I shall speak up for you.",
		},
	},
}

return talk
