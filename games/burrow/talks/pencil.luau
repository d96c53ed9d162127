--!strict
-- The memory that nearly gives the answer.

local cues = require("../story/cues")

local talk: Conversation = {
	start = {
		{ text = "A painted log, sharpened at one end. The tooth marks are yours." },
		{ text = "Its tip is stained with tea. You remember holding it very, very still." },
		{ call = cues.finish("pencil") },
	},
}

return talk
