--!strict
-- Choosing, carrying, using, picking up, dropping and digging.

local acts = require("./acts")
local cairns = require("../cairns")
local items = require("../items")
local notice = require("./notice")
local pack = require("../pack")
local types = require("../types")

local ITEM_REACH_M = 2.2
local CAIRN_REACH_M = 2.6

local hands = {}

-- What `interact` would act on: a cairn, or else an item.
-- A cairn that can be lit comes first, so that a torch may be left beside it.
function hands.within_reach(state: types.State, entity: Entity): (types.Cairn?, Entity?)
	local cairn = cairns.nearest_unlit(state, entity.position, CAIRN_REACH_M)
	local item = items.near(entity.position, ITEM_REACH_M)[1]
	if cairn and (not item or pack.find(entity.data.slots, "firewood")) then
		return cairn, nil
	end
	return nil, item
end

local function pick_up(entity: Entity, item: Entity)
	local hero = entity.data :: types.Hero
	local left = pack.add(hero.slots, item.data.kind, item.data.count)
	if left < item.data.count then
		sound.play { file = "assets/pickup.wav", entity = entity, volume = 0.6 }
	end
	if left > 0 then
		item.data.count = left
		notice.give(hero, "Your pack is full")
	else
		notice.give(hero, `{item.data.title}. {item.data.about}`)
		item:despawn()
	end
end

function hands.drop(entity: Entity, slot: types.Slot, count: number)
	if slot.kind then
		items.toss(slot.kind, count, entity)
		pack.take(slot, count)
		sound.play { file = "assets/swing.wav", entity = entity, volume = 0.4, pitch = 1.4 }
	end
end

local function choose(hero: types.Hero, controls: Input)
	local step = (if controls.pressed("next_slot") then 1 else 0)
		- (if controls.pressed("previous_slot") then 1 else 0)
	hero.selected = (hero.selected - 1 + step) % pack.COLUMNS + 1
	for index = 1, pack.COLUMNS do
		if controls.pressed(`slot_{index}`) then
			hero.selected = index
		end
	end
end

local function use(state: types.State, entity: Entity, slot: types.Slot)
	local cairn = cairns.nearest_unlit(state, entity.position, CAIRN_REACH_M)
	if slot.kind == "staff" then
		acts.swing(entity, slot)
	elseif slot.kind == "firewood" and cairn then
		acts.kindle(entity, cairn)
	elseif slot.kind and items.KINDS[slot.kind].heals then
		acts.eat(entity, slot)
	end
end

local function is_down(controls: Input, action: string): boolean
	return controls.pressed(action) or controls.held(action)
end

function hands.control(state: types.State, entity: Entity, controls: Input)
	local hero = entity.data :: types.Hero
	choose(hero, controls)
	if hero.act then
		return
	elseif controls.pressed("interact") then
		local cairn, item = hands.within_reach(state, entity)
		if cairn then
			acts.kindle(entity, cairn)
		elseif item then
			pick_up(entity, item)
		end
	elseif controls.pressed("use") and not entity.swimming then
		use(state, entity, hero.slots[hero.selected])
	elseif controls.pressed("drop") then
		hands.drop(entity, hero.slots[hero.selected], 1)
	elseif is_down(controls, "dig") and not entity.swimming then
		acts.move_earth(entity, "dig")
	elseif is_down(controls, "pile") and not entity.swimming then
		acts.move_earth(entity, "pile")
	end
end

-- Keeps what is in the hand true to the pack. A swimmer needs both hands.
function hands.show(entity: Entity)
	local hero = entity.data :: types.Hero
	local slot = if hero.act then hero.act.slot else hero.slots[hero.selected]
	local kind = if entity.swimming or hero.hearts == 0 then nil else slot.kind
	if hero.held and hero.held.data.kind ~= kind then
		hero.held:despawn()
		hero.held = nil
	end
	if kind and not hero.held then
		hero.held = world.spawn {
			blueprint = `blueprints/{kind}`,
			parent = entity,
			bone = "hand.R",
			at = position(0, -0.06, 0),
			rotation = rotation { pitch_deg = -90 },
			data = { kind = kind },
		}
	end
end

return hands
