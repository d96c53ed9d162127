--!strict
-- A thing that the hero once lost in the garden. Looking at it brings back a memory.

local stamps = require("./stamps")

local keepsake = {}

-- Its stamp, its conversation and its entry in the journal all have this `name`.
function keepsake.put(name: string, at: Position, prompt: string, earshot_m: number): Entity
	stamps.put(name, at)
	return world.spawn {
		name = name,
		at = at,
		tags = "talker",
		data = { talk = `talks/{name}`, prompt = prompt, earshot_m = earshot_m },
	}
end

return keepsake
