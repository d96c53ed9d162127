--!strict
-- Its `raises` property names a node of the level, whose own `lift_m` says how far.

local types = require("types")

local lever = { on = {} }

lever.defaults = { prompt = "Pull the lever" }

function lever.start(_state: types.State, entity: Entity)
	entity:add_tag("usable")
end

function lever.on.used(state: types.State, entity: Entity)
	state.goal = "beacon"
	entity:remove_tag("usable")
	local gate = state.castle:node(entity.data.raises)
	sound.play { file = "assets/latch.wav", entity = entity, pitch = 0.7 }
	sound.play { file = "assets/chain.wav", entity = gate }
	tween.start {
		target = entity,
		to = { rotation = entity.rotation * rotation { pitch_deg = 110 } },
		ticks = 25,
	}
	tween.start {
		target = gate,
		to = { position = gate.position + vector.create(0, gate.data.lift_m, 0) },
		ticks = 150,
	}
end

return lever
