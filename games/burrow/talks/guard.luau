--!strict
-- The guard wants a name. The right answer is offered once a worker has told of the Giant.

local cues = require("../story/cues")

local talk: Conversation = {
	start = {
		{ when = cues.is_finished("guard"), jump = "after" },
		{ call = cues.open("guard") },
		{
			speaker = "Guard",
			text = "Halt. One name is on my list tonight. What is yours?",
			choices = {
				{ text = "I'm the Yellow Giant.", jump = "giant", when = cues.is_finished("giant") },
				{ text = "I'm an ant.", jump = "ant" },
				{ text = "I'm Wren.", jump = "wren" },
			},
		},
	},
	ant = { { speaker = "Guard", text = "One leg. Two legs. Come back when you have found the other four." } },
	wren = { { speaker = "Guard", text = "Not on the list. Ask the workers what you are called down here." } },
	giant = {
		{ speaker = "Guard", text = "You? I thought you would be taller." },
		{ speaker = "Guard", text = "Go through. She has been waiting for this since spring." },
		{ emit = "name_given" },
	},
	after = { { speaker = "Guard", text = "That was the whole list. I don't know what to do with myself." } },
}

return talk
