--!strict
-- Names over the other players' heads.

local names = require("names")
local palette = require("palette")
local types = require("types")

local name_tags = {}

-- In a match a name would give away a hiding place, so only that of "it" shows through walls.
local function is_in_sight(viewer: types.Hero, figure: types.Hero): boolean
	local from = viewer.player.camera.position
	local way = figure.body.position + vector.create(0, 1.2, 0) - from
	if vector.magnitude(way) < 1 then
		return true
	end
	local hit = physics.raycast { from = from, direction = way, max_distance_m = 100, ignore = viewer.body }
	return hit ~= nil and hit.entity == figure.body
end

function name_tags.draw(state: types.State, viewer: types.Hero)
	for id, figure in state.heroes do
		local is_it = figure.mark ~= nil and figure.mark.kind == "it"
		if id ~= viewer.player.id and (not state.tag or is_it or is_in_sight(viewer, figure)) then
			ui.label(if is_it then `IT  {names.of(state, id)}` else names.of(state, id), {
				at = figure.body.position + vector.create(0, if is_it then 2.5 else 2.05, 0),
				text_size = 16,
				padding = vector.create(9, 2, 0),
				corner = 10,
				background = if is_it then palette.beam else `{palette.navy}c0`,
			})
		end
	end
end

return name_tags
