--!strict
-- An insect's own business: it goes round `data.stops`, and works a while at each. One with a load picks
-- that up at the first stop, and leaves it at the last.

local types = require("../types")

type State = types.State

local errands = { on = {} }

errands.defaults = { next_stop = 1, pause_s = 0, speed = 3 }

function errands.start(_: State, self: Entity)
	self.data.patter =
		sound.play { file = "assets/sounds/patter.wav", entity = self, loops = true, range_m = 30 }
end

function errands.tick(state: State, self: Entity, dt: number)
	local data = self.data
	data.pause_s -= dt
	if state.listener == self then
		nav.stop(self)
	elseif data.pause_s <= 0 and not nav.is_going(self) then
		nav.go(self, {
			to = data.stops[data.next_stop],
			speed = data.speed,
			within_m = 2,
			radius_m = 1.4,
			height_m = 3,
		})
	end
end

function errands.on.arrived(_: State, self: Entity, who: Entity)
	if who ~= self then
		return
	end
	local data = self.data
	if data.load then
		data.load.visible = data.next_stop < #data.stops
	end
	data.next_stop = data.next_stop % #data.stops + 1
	data.pause_s = 1.5 + 2 * math.random()
end

errands.on.blocked = errands.on.arrived

return errands
