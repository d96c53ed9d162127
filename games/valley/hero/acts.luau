--!strict
-- What takes a moment to do: a swing, a meal, kindling a cairn, or moving earth. A bite breaks any of them off.

local cairns = require("../cairns")
local digging = require("./digging")
local ground = require("../ground")
local health = require("../behaviours/health")
local items = require("../items")
local notice = require("./notice")
local pack = require("../pack")
local types = require("../types")

local STAFF_REACH_M = 2.7
-- In ticks: when each takes effect, and when it is over.
local TIMING = {
	swing = { lands = 13, ends = 28 },
	eat = { lands = 36, ends = 58 },
	kindle = { lands = 80, ends = 81 },
	dig = { lands = 13, ends = 28 },
	pile = { lands = 13, ends = 28 },
}

local acts = {}

local function wolves_near(entity: Entity, within_m: number): { Entity }
	return world.find { tag = "wolf", near = entity.position, within_m = within_m }
end

local function begin(entity: Entity, act: types.Act)
	entity.data.act = act
	if act.name == "swing" or act.name == "eat" then
		animation.play(
			entity,
			{ clip = act.name, bone = "spine", loops = false, restart = true, fade_s = 0.06 }
		)
	end
end

function acts.swing(entity: Entity, slot: types.Slot)
	-- Aiming is done for the player, who has the camera to manage.
	local wolf = wolves_near(entity, STAFF_REACH_M + 2)[1]
	if wolf then
		ground.turn(entity, ground.way(entity.position, wolf.position), 1)
	end
	sound.play { file = "assets/swing.wav", entity = entity }
	begin(entity, { name = "swing", ticks = 0, slot = slot })
end

function acts.eat(entity: Entity, slot: types.Slot)
	local hero = entity.data :: types.Hero
	if hero.hearts == health.HEARTS then
		notice.give(hero, "You are not hungry")
	else
		sound.play { file = "assets/eat.wav", entity = entity }
		begin(entity, { name = "eat", ticks = 0, slot = slot })
	end
end

function acts.kindle(entity: Entity, cairn: types.Cairn)
	local hero = entity.data :: types.Hero
	local slot = pack.find(hero.slots, "firewood")
	if slot then
		ground.turn(entity, ground.way(entity.position, cairn.stones.position), 1)
		begin(entity, { name = "kindle", ticks = 0, slot = slot, cairn = cairn })
	else
		notice.give(hero, "Look along the trail for firewood")
	end
end

-- It is done with bare hands, which an empty slot stands for.
function acts.move_earth(entity: Entity, name: "dig" | "pile")
	animation.play(
		entity,
		{ clip = "swing", bone = "upper_arm.R", loops = false, restart = true, fade_s = 0.06 }
	)
	begin(entity, { name = name, ticks = 0, slot = { count = 0 } })
end

function acts.moves_earth(act: types.Act?): boolean
	return act ~= nil and (act.name == "dig" or act.name == "pile")
end

-- Whether it is done on one knee, and so on the spot.
function acts.crouches(act: types.Act?): boolean
	return act ~= nil and (act.name == "kindle" or acts.moves_earth(act))
end

-- From 0 to 1.
function acts.progress(act: types.Act): number
	return act.ticks / TIMING[act.name].ends
end

local function strike(entity: Entity)
	for _, wolf in wolves_near(entity, STAFF_REACH_M) do
		local way = ground.way(entity.position, wolf.position)
		if vector.dot(way, ground.facing(entity)) > 0.2 then
			events.emit("struck", way, wolf)
			sound.play { file = "assets/hit.wav", at = wolf.position }
			particles.emit {
				at = wolf.position + vector.create(0, 0.7, 0) - way * 0.5,
				count = 16,
				scatter_speed = 5,
				life_s = 0.25,
				size_m = 0.03,
				color = "#fff0c0",
				glow = 3,
				streak_s = 0.04,
			}
		end
	end
end

local function land(state: types.State, entity: Entity, act: types.Act)
	local hero, kind, cairn = entity.data :: types.Hero, act.slot.kind, act.cairn
	if act.name == "swing" then
		strike(entity)
	elseif act.name == "dig" or act.name == "pile" then
		digging.stroke(state, entity, act.name)
	elseif kind and act.name == "eat" then
		health.heal(hero, items.KINDS[kind].heals or 0)
		pack.take(act.slot, 1)
	elseif cairn and not cairn.flame then
		pack.take(act.slot, 1)
		cairns.light(state, cairn)
		if not state.finished_tick then
			notice.give(hero, `{state.lit} of {#state.cairns} cairns lit`)
		end
	end
end

-- In `control`, so that a guest's hands and legs come free without waiting for the server.
function acts.advance(entity: Entity)
	local act = (entity.data :: types.Hero).act
	if act then
		act.ticks += 1
		if act.ticks >= TIMING[act.name].ends or entity.swimming then
			entity.data.act = nil
		end
	end
end

-- What an act does to the world is left to the server.
function acts.tick(state: types.State, entity: Entity)
	local act = (entity.data :: types.Hero).act
	if act and not act.has_landed and act.ticks >= TIMING[act.name].lands then
		act.has_landed = true
		land(state, entity, act)
	end
end

return acts
