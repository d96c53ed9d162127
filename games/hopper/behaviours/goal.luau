--!strict
-- The door at the end of a level.

local effects = require("effects")
local types = require("types")

local goal = {}

function goal.contact_begin(state: types.State, self: Entity, contact: Contact)
	if contact.other ~= state.frog or state.phase ~= "playing" then
		return
	end
	state.phase = "home"
	sound.play { file = "assets/win.wav" }
	for _, color in { "#ffd95e", "#f59ab5", "#6fd0ec" } do
		effects.spray(self.position + vector.create(0, 3), color, 20)
	end
	events.emit("frog_home")
end

return goal
