--!strict
-- The pill bug, who talks in his sleep.

local bedroom = require("../rooms/bedroom")
local cues = require("../story/cues")

local talk: Conversation = {
	start = {
		{ when = cues.is_finished("bed"), jump = "after" },
		{ call = cues.open("bed") },
		{ when = bedroom.is_bed_dark, jump = "dark" },
		{
			speaker = "Nod",
			text = "Mmf. Nobody here. Only a stone.",
			choices = {
				{ text = "You're blocking the door." },
				{ text = "Stones don't snore." },
			},
		},
		{
			speaker = "Nod",
			text = "It's the only dark place left. They put lanterns round my bed, for some guest.",
		},
		{
			speaker = "Nod",
			text = "Take all three away from under my toadstool. Then shine one on me, or I'll never get up.",
		},
	},
	dark = { { speaker = "Nod", text = "Dark, is it? Lovely. But so is here. Put a lantern by my nose." } },
	after = {
		{
			speaker = "Nod",
			text = "Mmm. You turned over my log once. You put it back, too. Nobody puts it back.",
		},
	},
}

return talk
