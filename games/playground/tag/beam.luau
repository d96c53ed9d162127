--!strict
-- The beam that passes "it" on. It is fired in `control`, where rays meet others as the shooter saw them.

local names = require("names")
local palette = require("palette")
local rules = require("./rules")
local types = require("types")

local RANGE_M = 30
local WIDTH_M = 0.4
local HAND = vector.create(0.25, 1.2, -0.45)
local PIECE_M = 1
-- A streak is at most a second's travel, and each must overlap the next.
local DRIFT_SPEED = 2 * PIECE_M

local beam = { COOLDOWN_TICKS = 50 }

local function hero_in(state: types.State, hit: Hit?): types.Hero?
	for _, figure in state.heroes do
		if hit and hit.entity == figure.body then
			return figure
		end
	end
	return nil
end

-- Where a shot through the crosshair would end, and in whom.
local function trace(state: types.State, figure: types.Hero): (Position, types.Hero?)
	local view, body = figure.player.camera, figure.body
	local way = view.forward
	-- It starts level with the hero, so that it hits nothing behind them.
	local from = view.position
		+ way * math.max(vector.dot(body.position + vector.create(0, 1.5, 0) - view.position, way), 0)
	local ray: CastOptions = { from = from, direction = way, max_distance_m = RANGE_M, ignore = body }
	local hit = physics.raycast(ray)
	local target = hero_in(state, hit)
	if not target then
		-- A wider second try forgives a near miss. Alone, it would snag on corners.
		ray.shape, ray.size_m = "sphere", WIDTH_M
		local graze = physics.raycast(ray)
		target = hero_in(state, graze)
		hit = if target then graze else hit
	end
	return if hit then hit.position else from + way * RANGE_M, target
end

-- Particles, since a guest sees those at once, and would have to wait for an entity.
local function show_ray(from: Position, to: Position)
	local length_m = math.max(from:distance(to), 0.01)
	local pieces = math.ceil(length_m / PIECE_M)
	for _, coat in
		{ { size_m = 0.2, color = palette.beam, glow = 2 }, { size_m = 0.05, color = "#ffffff", glow = 4 } }
	do
		for piece = 1, pieces do
			particles.emit {
				at = from:lerp(to, (piece - 0.2) / pieces),
				velocity = (to - from) / length_m * DRIFT_SPEED,
				streak_s = length_m / pieces / PIECE_M,
				life_s = 0.45,
				size_m = coat.size_m,
				color = coat.color,
				glow = coat.glow,
			}
		end
	end
end

local function show_sparks(at: Position, count: number, color: string)
	particles.emit {
		at = at,
		count = count,
		scatter_speed = 7,
		gravity_scale = 0.5,
		drag = 2,
		life_s = 0.6,
		size_m = 0.05,
		color = color,
		glow = 4,
		streak_s = 0.05,
	}
end

local function fire(state: types.State, match: types.Match, figure: types.Hero)
	local body = figure.body
	local to, target = trace(state, figure)
	sound.play { file = "assets/zap.wav", entity = body }
	show_ray(body.position + body.rotation * HAND, to)
	if not target then
		show_sparks(to, 20, palette.beam)
	elseif rules.is_safe(match, target.player.id) then
		show_sparks(to, 30, palette.teal)
		sound.play { file = "assets/thud.wav", at = to, pitch = 2 }
	else
		show_sparks(to, 90, palette.gold)
		sound.play { file = "assets/pop.wav", pitch = 0.8 }
		rules.pass(match, target.player.id)
		state.notice = {
			text = `{names.of(state, figure.player.id)} tagged {names.of(state, target.player.id)}!`,
			tick = time.tick,
		}
	end
end

-- From 0, just fired, to 1.
function beam.charge(figure: types.Hero): number
	return 1 - timer.cooldown_left_ticks("beam", figure.body) / beam.COOLDOWN_TICKS
end

function beam.control(state: types.State, figure: types.Hero)
	local match, body, player = state.tag, figure.body, figure.player
	if not match or not rules.is_armed(match, player.id) then
		animation.stop(body, { clip = "hold" })
		return
	end
	body.rotation = rotation { toward = player.camera.heading(0, 1) }
	animation.play(body, { clip = "hold", bone = "upper_arm.R" })
	if
		player.input.pressed("fire")
		and timer.cooldown { name = "beam", ticks = beam.COOLDOWN_TICKS, entity = body }
	then
		fire(state, match, figure)
	end
end

return beam
