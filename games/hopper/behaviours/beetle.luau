--!strict
-- Walks to and fro, turning at walls, at ledges and at the end of its range.

local frog = require("./frog")
local types = require("types")

local beetle = {}

beetle.defaults = { way = -1, speed = 1.5, range_m = 2.5 }

function beetle.start(_state: types.State, self: Entity)
	self.data.home = self.position
end

local function must_turn(self: Entity): boolean
	local data = self.data
	local floor_ahead = physics.raycast {
		from = self.position + vector.create(data.way * 0.5, 0.5),
		direction = vector.create(0, -1),
		max_distance_m = 1.5,
		layers = "terrain",
	}
	return not floor_ahead
		or self.wall == data.way
		or (self.position.x - data.home.x) * data.way > data.range_m
end

function beetle.tick(_state: types.State, self: Entity)
	local data = self.data
	if must_turn(self) then
		data.way = -data.way
	end
	self.flip_x = data.way < 0
	self:walk(vector.create(data.way * data.speed, 0))
end

function beetle.contact_begin(state: types.State, self: Entity, contact: Contact)
	if contact.other == state.frog and frog.meet(state, self) then
		animation.play(self, { clip = "flat" })
		tween.start { target = self, to = { opacity = 0 }, ticks = 60, ease = "in" }
		self:remove_behaviour("behaviours/beetle")
	end
end

return beetle
