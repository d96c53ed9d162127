--!strict
-- Shows in the world who is "it", and who cannot be tagged just now.

local palette = require("palette")
local rules = require("./rules")
local types = require("types")

local marks = {}

local function ring(body: Entity, color: string): Entity
	return world.spawn {
		parent = body,
		at = position(0, 0.08, 0),
		children = {
			{
				model = "assets/hoop.glb",
				size_m = 1.5,
				rotation = rotation { pitch_deg = 90 },
				color = color,
				material = { glow = 2 },
				solid = false,
				casts_shadow = false,
			},
		},
	}
end

local function mark_it(body: Entity): Entity
	local mark = ring(body, palette.beam)
	world.spawn {
		parent = mark,
		at = position(0, 2.05, 0),
		model = "assets/star.glb",
		size_m = 0.45,
		color = palette.beam,
		material = { glow = 2 },
		light = { lumens = 4000, color = palette.beam, range_m = 5 },
		solid = false,
	}
	return mark
end

local function mark_safe(body: Entity): Entity
	local mark = ring(body, palette.teal)
	world.spawn {
		parent = mark,
		at = position(0, 0.85, 0),
		shape = "sphere",
		size_m = vector.create(1.4, 2.2, 1.4),
		color = palette.teal,
		material = { opacity = 0.22, glow = 0.6, roughness = 0.1 },
		solid = false,
		casts_shadow = false,
	}
	return mark
end

local function wanted(match: types.Match?, id: number): string?
	if not match or match.phase == "over" or match.phase == "rest" then
		return nil
	end
	return if match.it == id then "it" elseif rules.is_safe(match, id) then "safe" else nil
end

function marks.tick(state: types.State)
	for id, figure in state.heroes do
		local kind, mark = wanted(state.tag, id), figure.mark
		if mark and mark.kind ~= kind then
			mark.entity:despawn()
			figure.mark = nil
		end
		if kind and not figure.mark then
			figure.mark = {
				kind = kind,
				entity = if kind == "it" then mark_it(figure.body) else mark_safe(figure.body),
			}
		end
		if figure.mark then
			-- So that the star is never edge on for long.
			figure.mark.entity.rotation = rotation { yaw_deg = time.elapsed_s * 180 }
		end
	end
end

return marks
