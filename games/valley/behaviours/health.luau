--!strict
-- A hero's hearts: losing them, falling, and waking at the cairn that was lit last.

local ground = require("../ground")
local notice = require("../hero/notice")
local trail = require("../trail")
local types = require("../types")

local GRACE_TICKS = 45
local FADE_TICKS = 45
local BESIDE_CAIRN = vector.create(-0.5, 0, 2)

local health = {}

health.HEARTS = 5
health.defaults = { hearts = health.HEARTS, pain = 0, darkness = 0 }

function health.heal(hero: types.Hero, hearts: number)
	hero.hearts = math.min(hero.hearts + hearts, health.HEARTS)
end

function health.wake(state: types.State, entity: Entity)
	local hero, cairn = entity.data :: types.Hero, state.last_lit
	animation.set_ragdoll(entity, false)
	entity.position = if cairn then ground.under(cairn.stones.position + BESIDE_CAIRN) else trail.head(1)
	entity.velocity = vector.zero
	entity:add_tag("hero")
	hero.hearts = health.HEARTS
	notice.give(hero, if cairn then "You wake beside the fire" else "You wake where you set out")
end

local function fall(entity: Entity)
	-- Wolves lose interest in what has no tag.
	entity:remove_tag("hero")
	animation.set_ragdoll(entity, true)
	sequence.start(
		{
			{ wait_ticks = 60 },
			{ tween = entity.data, to = { darkness = 1 }, ticks = FADE_TICKS },
			{ call = health.wake },
			{ wait_ticks = 20 },
			{ tween = entity.data, to = { darkness = 0 }, ticks = FADE_TICKS },
		} :: { Step },
		{ entity = entity }
	)
end

health.on = {}

function health.on.bitten(_, entity: Entity, way: vector)
	local hero = entity.data :: types.Hero
	-- The grace keeps a pack from taking every heart at once.
	if hero.hearts == 0 or not timer.cooldown { name = "grace", entity = entity, ticks = GRACE_TICKS } then
		return
	end
	hero.hearts -= 1
	hero.act, hero.pain = nil, 1
	tween.start { target = hero, to = { pain = 0 }, ticks = 30 }
	sound.play { file = "assets/hit.wav", entity = entity, pitch = 0.7 }
	if hero.hearts == 0 then
		fall(entity)
	end
	entity:apply_impulse((way * 2.5 + vector.create(0, 1.5, 0)) * entity.mass_kg)
end

return health
