--!strict
-- The first memory.

local cues = require("../story/cues")

local talk: Conversation = {
	start = {
		{ text = "A white tower, with blue flowers round it and a golden rim." },
		{ text = "It is your teacup. You left it in the grass last spring." },
		{
			text = "You remember something small and dark, going round and round in the tea. What did you do next?",
		},
		{ call = cues.finish("teacup") },
	},
}

return talk
