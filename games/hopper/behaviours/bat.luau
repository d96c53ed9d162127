--!strict
-- Flies a figure of eight round where it starts.

local frog = require("./frog")
local types = require("types")

local bat = {}

bat.defaults = { reach_m = 2, lap_s = 4, angle = 0 }

function bat.start(_state: types.State, self: Entity)
	self.data.home = self.position
end

function bat.tick(_state: types.State, self: Entity, dt: number)
	local data = self.data
	data.angle += 2 * math.pi * dt / data.lap_s
	self.position = data.home
		+ vector.create(data.reach_m * math.sin(data.angle), 0.5 * math.sin(2 * data.angle))
	self.flip_x = math.cos(data.angle) < 0
end

function bat.contact_begin(state: types.State, self: Entity, contact: Contact)
	if contact.other == state.frog and frog.meet(state, self) then
		self:despawn()
	end
end

return bat
