--!strict
-- The moth, whose dust made the hero small.

local cues = require("../story/cues")

local talk: Conversation = {
	start = {
		{ when = cues.is_finished("flowers"), jump = "after" },
		{ call = cues.open("flowers") },
		{
			speaker = "Luna",
			text = "There you are! I did you rather well. Both arms the same size.",
			jump = "ask",
		},
	},
	ask = {
		{
			speaker = "Luna",
			text = "But shrinking is hungry work, and my flowers are shut. No supper, no door.",
			choices = {
				{ text = "You did this to me?", jump = "dust", once = true },
				{ text = "How do they open?", jump = "how" },
			},
		},
	},
	dust = {
		{
			speaker = "Luna",
			text = "A little dust on your pillow. Queen's orders. I was to bring you straight to her, but I saw a lamp.",
			jump = "ask",
		},
	},
	how = {
		{
			speaker = "Luna",
			text = "Each wants light of its own colour, mixed from the sockets on either side.",
		},
		{ speaker = "Luna", text = "Red and green make yellow. It's light, dear, not paint." },
	},
	after = { { speaker = "Luna", text = "Delicious. In you go. Don't look so frightened." } },
}

return talk
