--!strict
-- An editor tool: lays a fence along a drag on the ground.

local SECTION_M = 2.4 -- The model's length, along its X

local fence = {
	name = "Fence",
	help = "Drag along the ground to lay a fence.",
	fields = { spacing_m = SECTION_M },
}

local last: Position? = nil

function fence.click(at: Position)
	last = at
end

function fence.drag(at: Position)
	local from = last or at
	local way = at - from
	last = at
	editor.place {
		model = "assets/fence.glb",
		at = from:lerp(at, 0.5),
		rotation = rotation { toward = way } * rotation { yaw_deg = 90 },
		scale = vector.create(vector.magnitude(way) / SECTION_M, 1, 1),
	}
end

return fence
