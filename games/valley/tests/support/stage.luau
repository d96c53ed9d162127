--!strict
-- Sets up a situation, so that a test need not walk to it.

local ground = require("../../ground")
local pack = require("../../pack")
local types = require("../../types")

local stage = {}

-- Open meadow, out of reach of every item and den.
function stage.meadow(state: types.State): (Entity, types.Hero)
	local entity = state.heroes[1]
	entity.position, entity.rotation = ground.at(-190, -170), rotation {}
	test.step(2)
	return entity, entity.data :: types.Hero
end

function stage.give(hero: types.Hero, kind: string, count: number?)
	pack.add(hero.slots, kind, count or 1)
	test.step()
end

function stage.wolf(entity: Entity, ahead_m: number): Entity
	return world.spawn {
		blueprint = "blueprints/wolf",
		at = ground.under(entity.position + vector.create(0, 0, -ahead_m)),
	}
end

function stage.beside(entity: Entity, cairn: types.Cairn)
	entity.position = ground.under(cairn.stones.position + vector.create(-1, 0, 1.5))
	test.step(2)
end

return stage
