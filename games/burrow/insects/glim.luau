--!strict
-- The firefly, who keeps at the hero's shoulder, and lays a trail of sparks when she is asked the way.

local quests = require("../story/quests")
local turning = require("./turning")
local types = require("../types")

type State = types.State

local UP = vector.create(0, 1, 0)
local TRAIL_STEPS = 40

local glim = { on = {} }

function glim.spawn(at: Position): Entity
	return world.spawn {
		name = "glim",
		at = at,
		model = "assets/models/firefly.glb",
		scale = 0.8,
		solid = false,
		casts_shadow = false,
		behaviour = "insects/glim",
		data = { talk = "talks/glim", voice = 1.9 },
		children = {
			{
				at = position(0, 0.2, 1),
				light = { color = "#f0f8b0", lumens = 2200, range_m = 16, casts_shadow = true },
			},
		},
	}
end

local function perch(state: State): Position
	local head, t = state.hero.position + UP * 1.4, time.elapsed_s
	local drift = vector.create(math.sin(t * 0.9), math.sin(t * 1.7), math.cos(t * 0.7)) * 0.3
	local offset = state.hero.rotation * vector.create(-1.9, 1.3, -1) + drift
	local room_m = vector.magnitude(offset)
	local wall =
		physics.raycast { layers = "terrain", from = head, direction = offset, max_distance_m = room_m + 1 }
	return head + vector.normalize(offset) * (if wall then math.max(wall.distance_m - 1, 0.3) else room_m)
end

function glim.tick(state: State, self: Entity)
	local way = perch(state) - self.position
	local is_following = vector.magnitude(way) > 0.9
	self.position += way * 0.06
	turning.toward(self, if is_following then way else state.hero.position - self.position, 0.08)
	local clip = if state.listener == self then "talk" elseif is_following then "walk" else "idle"
	animation.play(self, { clip = clip })
	particles.emit {
		at = self.position + self.rotation * vector.create(0, -0.2, 0.5),
		spread_m = 0.3,
		count = 0.15,
		gravity_scale = 0.03,
		life_s = 1.5,
		size_m = 0.05,
		color = "#e8ff70",
		glow = 3,
	}
end

function glim.on.way_asked(state: State)
	local path = nav.path { from = state.hero.position, to = quests.goal(state) }
	local from = state.hero.position
	for index = 1, math.min(#path.steps, TRAIL_STEPS) do
		local to = path.steps[index].at
		for along_m = 0, from:distance(to) do
			particles.emit {
				at = from:lerp(to, along_m / math.max(from:distance(to), 1)) + UP * 0.6,
				spread_m = 0.4,
				count = 3,
				scatter_speed = 0.03,
				life_s = 25,
				size_m = 0.12,
				color = "#e8ff70",
				glow = 4,
			}
		end
		from = to
	end
end

return glim
