--!strict
-- The car, and what there is to drive through.

local kit = require("kit")
local palette = require("palette")

local at, size = kit.at, vector.create

local function hoop(place: Position, yaw_deg: number)
	world.spawn {
		at = place,
		rotation = rotation { yaw_deg = yaw_deg },
		size_m = size(5, 5, 0.5),
		sensor = true,
		behaviour = "behaviours/hoop",
		children = {
			{ model = "assets/hoop.glb", color = palette.gold, material = { glow = 0.4 }, solid = false },
		},
	}
end

return function()
	world.spawn { blueprint = "blueprints/car", at = at(14, 0.78, 10) }
	hoop(at(14, 1, -4), 0)
	hoop(at(21, 1, -19), 90)
	hoop(at(28, 2.4, 2), 0)
	kit.beam(at(28, -0.15, -7), at(28, 0.85, -1), size(5, 0.3, 0), palette.coral)
	for row = 0, 2 do
		for column = 0, 2 - row do
			world.spawn {
				blueprint = "blueprints/crate",
				at = at(26.9 + 1.1 * column + 0.55 * row, 0.5 + row, 10),
			}
		end
	end
end
