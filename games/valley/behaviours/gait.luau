--!strict
-- Chooses a hero's clips from what the body is doing, and makes the footsteps and splashes.

local acts = require("../hero/acts")
local ground = require("../ground")
local types = require("../types")

-- The speed at which each clip's feet do not slide, and when they land.
local STRIDES: { [string]: { speed: number, steps_s: { number } } } = {
	walk = { speed = 1.6, steps_s = { 0.02, 0.42 } },
	run = { speed = 5.5, steps_s = { 0.02, 0.32 } },
}
-- A bump in the ground is not a fall.
local FALL_AFTER_TICKS = 12

local gait = {}

gait.defaults = { was_swimming = false, airborne_ticks = 0 }

local function splash(entity: Entity, drops: number)
	local here = entity.position
	particles.emit {
		at = position(here.x, terrain.water_level_m or 0, here.z) + ground.facing(entity) * 0.4,
		spread_m = vector.create(0.7, 0, 0.7),
		count = drops,
		velocity = vector.create(0, 1.8, 0),
		scatter_speed = 1.3,
		gravity_scale = 1,
		life_s = 0.6,
		size_m = 0.06,
		opacity = 0.7,
	}
	sound.play { file = "assets/splash.wav", entity = entity, volume = math.min(drops / 50, 1) }
end

local function tread(entity: Entity, clip: string)
	for _, moment_s in STRIDES[clip].steps_s do
		if not animation.passed(entity, clip, moment_s) then
			continue
		elseif entity.position.y < (terrain.water_level_m or 0) then
			splash(entity, 10)
		else
			sound.play {
				file = "assets/step.wav",
				entity = entity,
				volume = 0.35,
				pitch = 0.85 + 0.3 * math.random(),
			}
		end
	end
end

local function move_body(entity: Entity, hero: types.Hero)
	local speed = ground.speed(entity)
	if entity.swimming then
		animation.play(entity, { clip = "swim", speed = 0.5 + speed / 4 })
	elseif acts.crouches(hero.act) then
		animation.play(entity, { clip = "crouch" })
	elseif not entity.on_ground and entity.velocity.y > 0.5 then
		animation.play(entity, { clip = "jump", loops = false, fade_s = 0.1 })
	elseif hero.airborne_ticks > FALL_AFTER_TICKS then
		animation.play(entity, { clip = "fall", fade_s = 0.4 })
	elseif speed > 0.2 then
		local clip = if speed > 2.6 then "run" else "walk"
		animation.play(entity, { clip = clip, speed = speed / STRIDES[clip].speed })
	else
		animation.play(entity, { clip = "idle" })
	end
end

-- These are laid over the body's clip, so that the legs carry on.
local function move_arms(entity: Entity, hero: types.Hero)
	local act = if acts.moves_earth(hero.act) then "swing" else hero.act and hero.act.name
	for _, clip in { "swing", "eat" } do
		if clip ~= act then
			animation.stop(entity, { clip = clip })
		end
	end
	if hero.held and not act then
		animation.play(entity, { clip = "hold", bone = "upper_arm.R" })
	else
		animation.stop(entity, { clip = "hold", fade_s = 0.08 })
	end
end

function gait.start(_, entity: Entity)
	animation.play(entity, { clip = "idle" })
end

-- Called from `control`, so that a guest's own legs move as soon as they do.
function gait.pose(entity: Entity)
	local hero = entity.data :: types.Hero
	if hero.hearts > 0 then
		move_body(entity, hero)
		move_arms(entity, hero)
	end
end

function gait.tick(_, entity: Entity)
	local hero = entity.data :: types.Hero
	if hero.hearts == 0 then
		return
	end
	if entity.swimming and not hero.was_swimming then
		splash(entity, 50)
	end
	hero.was_swimming = entity.swimming
	hero.airborne_ticks = if entity.on_ground or entity.swimming then 0 else hero.airborne_ticks + 1
	local speed = ground.speed(entity)
	if entity.swimming and speed > 0.5 and animation.passed(entity, "swim", 0.3) then
		splash(entity, 14)
	elseif entity.on_ground and speed > 0.2 then
		tread(entity, if speed > 2.6 then "run" else "walk")
	end
end

return gait
