--!strict
-- Little but allocation: in each tick, 200 named and tagged entities come, and the oldest 200 go.

local KEPT = 20000

type State = { all: { Entity }, made: number }

local game = {}

function game.start(state: State)
	state.all = {}
	state.made = 0
end

function game.tick(state: State)
	for _ = 1, 200 do
		local slot = state.made % KEPT + 1
		if state.made >= KEPT then
			state.all[slot]:despawn()
		end
		state.all[slot] = world.spawn { name = `thing {slot}`, tags = { "thing" }, at = position(slot, 0, 0) }
		state.made += 1
	end
end

return game
