--!strict
-- A bud in the moth's garden.

local talk: Conversation = {
	start = {
		{
			when = function(_: any, bud: Entity)
				return bud.data.is_open
			end,
			text = "It is wide open, and smells of honey.",
		},
		{
			when = function(_: any, bud: Entity)
				return not bud.data.is_open
			end,
			text = "It is shut tight. A white line runs from it to a socket on each side.",
		},
	},
}

return talk
