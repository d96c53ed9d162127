--!strict
-- The moth flies among `data.stops`, and comes down to `data.perch` when the hero is near that.

local types = require("../types")

local flutter = {}

flutter.defaults = { next_stop = 1, is_perched = false }

function flutter.tick(state: types.State, self: Entity)
	local data = self.data
	local has_guest = state.hero.position:distance(data.perch) < 11
	if state.listener == self then
		nav.stop(self)
	elseif has_guest ~= data.is_perched or not (has_guest or nav.is_going(self)) then
		data.is_perched = has_guest
		data.next_stop = data.next_stop % #data.stops + 1
		local to = if has_guest then data.perch else data.stops[data.next_stop]
		nav.go(self, { to = to, speed = 3, within_m = 1, flies = true })
	end
	particles.emit {
		at = self.position,
		spread_m = vector.create(6, 1, 4),
		count = 0.4,
		gravity_scale = 0.04,
		life_s = 2.5,
		size_m = 0.06,
		color = "#e0d0ff",
		glow = 2,
	}
end

return flutter
