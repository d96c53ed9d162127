--!strict
-- Hints, for whichever puzzle is open.

local cues = require("../story/cues")

local talk: Conversation = {
	start = {
		{
			speaker = "Glim",
			text = "Need a little light on something?",
			choices = {
				{ text = "Show me the way.", emit = "way_asked" },
				{ text = "I'm stuck.", jump = "hint" },
				{ text = "Never mind." },
			},
		},
	},
	hint = {
		{ when = cues.is_open("door"), jump = "door" },
		{ when = cues.is_open("guard"), jump = "guard" },
		{ when = cues.is_open("bed"), jump = "bed" },
		{ when = cues.is_open("pond"), jump = "pond" },
		{ when = cues.is_open("flowers"), jump = "flowers" },
		{
			speaker = "Glim",
			text = "Talk to everyone, and try the side tunnels. You have lost more down here than you think.",
		},
	},
	door = {
		{
			speaker = "Glim",
			text = "You can climb one lump at a time. Face the wall as you put one down, and it goes under your feet.",
		},
	},
	guard = { { speaker = "Glim", text = "Ask a worker who you are. Then tell the guard." } },
	bed = {
		{
			speaker = "Glim",
			text = "Stand on one lantern to reach the high one. Then carry all three over to Nod.",
		},
	},
	pond = {
		{
			speaker = "Glim",
			text = "The straight ways need too many corks. Walk round the bank, and look for a crooked one.",
		},
	},
	flowers = {
		{
			speaker = "Glim",
			text = "Red goes between yellow and magenta. Green goes between yellow and cyan.",
		},
	},
}

return talk
