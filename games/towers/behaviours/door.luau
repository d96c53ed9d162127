--!strict
-- The keep's door. Its origin is at its hinge, and its `swing_deg` property says how far it opens.

local types = require("types")

local door = { on = {} }

door.defaults = { prompt = "Open the door" }

function door.start(_state: types.State, entity: Entity)
	entity:add_tag("usable")
end

function door.on.used(state: types.State, entity: Entity)
	sound.play { file = "assets/latch.wav", entity = entity }
	if state.goal == "key" then
		events.emit("notice", "It is locked.")
		return
	end
	state.goal = "lever"
	entity:remove_tag("usable")
	sound.play { file = "assets/creak.wav", entity = entity }
	local open = entity.rotation * rotation { yaw_deg = entity.data.swing_deg }
	tween.start { target = entity, to = { rotation = open }, ticks = 70 }
end

return door
