--!strict
-- The goal: a fire on every cairn.

local earth = require("./earth")
local types = require("./types")

local TOP = vector.create(0, 1.5, 0)
local FOOT_RADIUS_M = 0.6

local cairns = {}

function cairns.nearest_unlit(state: types.State, from: Position, within_m: number): types.Cairn?
	local nearest: types.Cairn? = nil
	for _, cairn in state.cairns do
		local distance_m = cairn.stones.position:distance(from)
		if not cairn.flame and distance_m < within_m then
			nearest, within_m = cairn, distance_m
		end
	end
	return nearest
end

-- After the ground has moved at a place. No side of a cairn is left in the air.
function cairns.reseat(state: types.State, moved: Position)
	for _, cairn in state.cairns do
		local at = cairn.stones.position
		if position(at.x, moved.y, at.z):distance(moved) < earth.RADIUS_M + FOOT_RADIUS_M + 1 then
			cairn.stones.position = position(at.x, earth.lowest_round(at, FOOT_RADIUS_M).y - 0.05, at.z)
			if cairn.flame then
				cairn.flame.position = cairn.stones.position + TOP
			end
		end
	end
end

local function win(state: types.State)
	state.finished_tick, state.finished_s = time.tick, time.elapsed_s
	profile.best_s = math.min(profile.best_s or math.huge, time.elapsed_s)
end

function cairns.light(state: types.State, cairn: types.Cairn)
	local at = cairn.stones.position + TOP
	cairn.flame =
		world.spawn { blueprint = "blueprints/flame", at = at, data = { size = 1.3, lumens = 200000 } }
	sound.play { file = "assets/ignite.wav", at = at }
	particles.emit {
		at = at,
		count = 70,
		velocity = vector.create(0, 4, 0),
		scatter_speed = 3.5,
		gravity_scale = 0.4,
		life_s = 1.8,
		size_m = 0.03,
		color = "#ffb040",
		glow = 6,
		streak_s = 0.05,
	}
	state.lit += 1
	state.last_lit = cairn
	if state.lit == #state.cairns then
		win(state)
	end
end

return cairns
