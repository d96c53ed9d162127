--!strict
-- Plays through the player's own actions, from what it sees, so it does not depend on exact physics.

local cairns = require("../../cairns")
local ground = require("../../ground")
local items = require("../../items")
local pack = require("../../pack")
local types = require("../../types")

local pilot = {}

local function steer(way: vector)
	test.hold("right", vector.dot(way, camera.heading(1, 0)))
	test.hold("forward", vector.dot(way, camera.heading(0, 1)))
end

local function wield(hero: types.Hero, kind: string): boolean
	local index = table.find(hero.slots, pack.find(hero.slots, kind) :: types.Slot)
	if index and index ~= hero.selected then
		test.press(`slot_{index}`)
	end
	return index ~= nil
end

local function fetch(entity: Entity, goal: Position, reach_m: number)
	if entity.position:distance(ground.under(goal)) < reach_m then
		steer(vector.zero)
		test.press("interact")
		return
	end
	local way, from = ground.way(entity.position, goal), entity.position
	steer(way)
	test.step(6)
	if entity.position:distance(from) < 0.05 then
		-- Round a tree.
		steer(vector.create(way.z, 0, -way.x))
		test.step(20)
	end
end

-- Makes one decision, and runs the ticks that it takes.
function pilot.act(state: types.State)
	local entity = state.heroes[1]
	local hero = entity.data :: types.Hero
	local wolf = world.find({ tag = "wolf", near = entity.position, within_m = 9 })[1]
	local cairn = cairns.nearest_unlit(state, entity.position, math.huge)
	test.hold("run", 1)
	if hero.act or hero.hearts == 0 or not cairn then
		steer(vector.zero)
		test.step()
	elseif not wield(hero, "staff") then
		fetch(entity, assert(items.nearest("staff", entity.position)).position, 1.6)
	elseif wolf and wolf.data.mood ~= "afraid" then
		steer(vector.zero)
		if wolf.position:distance(entity.position) < 3.2 then
			test.press("use")
		end
		test.step()
	elseif not pack.find(hero.slots, "firewood") then
		fetch(entity, assert(items.nearest("firewood", entity.position)).position, 1.6)
	else
		fetch(entity, cairn.stones.position, 2.2)
	end
end

return pilot
