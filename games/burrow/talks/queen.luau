--!strict
-- The answer.

local cues = require("../story/cues")

local talk: Conversation = {
	start = {
		{ when = cues.is_finished("why"), jump = "home" },
		{
			speaker = "The Queen",
			text = "So. The Yellow Giant. Do you know why I had you brought here?",
			choices = {
				{ text = "Because I flooded the pond.", jump = "no" },
				{ text = "Because I kept Glim in a jar.", jump = "no", when = cues.is_finished("jar") },
				{ text = "It was you in my teacup.", jump = "yes", when = cues.is_finished("pencil") },
				{ text = "No, Your Majesty.", jump = "spring" },
			},
		},
	},
	no = {
		{ speaker = "The Queen", text = "You thought this was a punishment? Oh, child.", jump = "spring" },
	},
	yes = { { speaker = "The Queen", text = "You remember! I hoped that you would.", jump = "spring" } },
	spring = {
		{
			speaker = "The Queen",
			text = "Last spring I flew for the only time in my life, and I fell in your tea.",
		},
		{
			speaker = "The Queen",
			text = "You held out a pencil, and waited. Then you breathed on my wings until they were dry.",
		},
		{
			speaker = "The Queen",
			text = "Every ant you met tonight is my daughter. Every room was dug because you waited.",
		},
		{
			speaker = "The Queen",
			text = "And as I crept away, you whispered: I wish I could see where you go.",
		},
		{ speaker = "The Queen", text = "Well. This is where we go. Ants always pay back." },
		{ call = cues.finish("why"), jump = "home" },
	},
	home = {
		{
			speaker = "The Queen",
			text = "It is nearly morning, and the dust wears off with the dew. Shall I call Luna?",
			choices = {
				{ text = "Yes. Thank you for having me.", emit = "farewell" },
				{ text = "May I look round a little longer?" },
			},
		},
	},
}

return talk
