--!strict
-- Things that carry you: the stairs and their bridge, the lift and the turntable.

local kit = require("kit")
local palette = require("palette")

local at, size = kit.at, vector.create

local STEP_COLORS = { palette.coral, palette.gold, palette.teal, palette.blue, palette.violet }
local STEPS, RISE_M, TREAD_M = 15, 0.2, 0.4
local PLANKS = 12
local LOOKOUT_M = 7

local function build_stairs()
	for step = 1, STEPS do
		local height_m, z = step * RISE_M, (STEPS - step + 0.5) * TREAD_M
		kit.block(
			at(-16, height_m / 2, z),
			size(3, height_m, TREAD_M),
			STEP_COLORS[(step - 1) % #STEP_COLORS + 1]
		)
	end
	kit.masonry(at(-16, 0, -2), size(4, 3, 4))
	kit.masonry(at(-16, 0, -16), size(4, 3, 4))
	kit.star(at(-16, 4, -16), "bridge")
end

-- The planks start along a curve. A chain that is built straight has no slack, and would stretch.
-- Its ends keep clear of the towers, or they would rub and it would never come to rest.
local function build_bridge()
	local function knot(index: number): Position
		local share = index / PLANKS
		return at(-16, 2.94 - 2 * share * (1 - share), -4.15 - 9.7 * share)
	end
	local axis = vector.create(1, 0, 0)
	local last: Entity? = nil
	for index = 1, PLANKS do
		local from, to = knot(index - 1), knot(index)
		local plank = world.spawn {
			shape = "box",
			at = from:lerp(to, 0.5),
			rotation = rotation { toward = to - from },
			size_m = size(2, 0.1, 0.7),
			color = if index % 2 == 0 then "#b98550" else "#a06e3e",
			body = "dynamic",
			mass_kg = 40,
			drag = 1,
		}
		physics.joint { kind = "hinge", entity = plank, to = last, at = from, axis = axis }
		if index == PLANKS then
			physics.joint { kind = "hinge", entity = plank, at = to, axis = axis }
		end
		last = plank
	end
end

local function build_lift()
	kit.masonry(at(-3, 0, -22), size(4, LOOKOUT_M, 4))
	kit.arch(at(-3, 0, -19.8), 3.5, LOOKOUT_M + 2.6, palette.blue)
	kit.star(at(-3, LOOKOUT_M + 1, -22), "lift")
	local bottom, top = at(-3, 0, -18.4), at(-3, LOOKOUT_M - 0.1, -18.4)
	local lift = world.spawn {
		name = "lift",
		shape = "box",
		at = bottom,
		size_m = size(3, 0.2, 3),
		color = palette.gold,
		body = "kinematic",
	}
	sequence.start({
		{ wait_ticks = 120 },
		{ move = lift, to = top, ticks = 180, ease = "smooth" },
		{ wait_ticks = 120 },
		{ move = lift, to = bottom, ticks = 180, ease = "smooth" },
	}, { entity = lift, loops = true })
end

return function()
	build_stairs()
	build_bridge()
	build_lift()
	world.spawn {
		name = "turntable",
		model = "assets/turntable.glb",
		at = at(-9, 0, 7),
		body = "kinematic",
		collider = "hull",
		spin = vector.create(0, 75, 0),
		behaviour = "behaviours/turntable",
	}
end
