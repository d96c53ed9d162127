--!strict
-- Things to push: balls, the magic box, the dummy, and toys on joints.

local kit = require("kit")
local palette = require("palette")

local at, size = kit.at, vector.create

local function build_pitch()
	kit.arch(at(0, 0, -3), 6, 2.6, palette.cream)
	kit.block(at(0, 0.6, -5.5), size(6.2, 1.2, 0.2), palette.teal)
	for _, x in { -3, 3 } do
		kit.block(at(x, 0.6, -4.25), size(0.2, 1.2, 2.3), palette.teal)
	end
	world.spawn {
		at = at(0, 1, -4.6),
		size_m = size(5.6, 2, 1.4),
		sensor = true,
		behaviour = "behaviours/goal",
	}
	world.spawn { blueprint = "blueprints/ball", name = "ball", at = at(0, 0.7, 6), size_m = 1.4 }
	world.spawn { blueprint = "blueprints/ball", at = at(-2.6, 0.5, 3), size_m = 1 }
	world.spawn { blueprint = "blueprints/ball", at = at(2.4, 0.4, 4), size_m = 0.8 }
end

local function build_wrecking_ball()
	kit.arch(at(4, 0, -13), 5, 5.5, palette.coral)
	local ball = world.spawn {
		name = "wrecking ball",
		shape = "sphere",
		at = at(4, 1.1, -13),
		size_m = 1.4,
		color = "#d8dce4",
		material = { metallic = 1, roughness = 0.2 },
		body = "dynamic",
		mass_kg = 120,
		velocity = vector.create(0, 0, 2),
	}
	world.spawn {
		parent = ball,
		shape = "box",
		at = position(0, 2.5, 0),
		size_m = size(0.06, 3.7, 0.06),
		color = palette.navy,
		solid = false,
	}
	physics.joint { kind = "ball", entity = ball, at = at(4, 5.5, -13) }
	for index = 0, 2 do
		world.spawn {
			blueprint = "blueprints/crate",
			model = "assets/barrel.glb",
			at = at(3.2 + 0.8 * index, 0.45, -16.4),
		}
	end
end

local function build_seesaw()
	kit.block(at(-15, 0.05, 14), size(0.7, 0.7, 1), palette.navy, rotation { roll_deg = 45 })
	local plank = world.spawn {
		name = "seesaw",
		shape = "box",
		at = at(-15, 0.65, 14),
		size_m = size(6, 0.12, 1.2),
		color = palette.coral,
		body = "dynamic",
		mass_kg = 50,
	}
	physics.joint { kind = "hinge", entity = plank, axis = vector.create(0, 0, 1) }
	world.spawn { blueprint = "blueprints/crate", at = at(-17.4, 1.06, 14), size_m = 0.7 }
end

-- A yard with a swinging door, and at its far end a glass roof too low to walk under.
local function build_den()
	kit.masonry(at(-24.8, 0, 5), size(0.4, 2.4, 8))
	kit.masonry(at(-20.2, 0, 5), size(0.4, 2.4, 8))
	kit.masonry(at(-22.5, 0, 1.2), size(4.2, 2.39, 0.4))
	world.spawn {
		shape = "box",
		at = at(-22.5, 1.3, 3.2),
		size_m = size(4.2, 0.1, 3.6),
		color = palette.violet,
		material = { opacity = 0.55, roughness = 0.2 },
	}
	kit.star(at(-22.5, 0.55, 2.4), "den")
	for _, x in { -24, -21 } do
		kit.block(at(x, 1.1, 8.8), size(1.2, 2.2, 0.2), palette.cream)
	end
	local door = world.spawn {
		name = "door",
		shape = "box",
		at = at(-22.5, 1.12, 8.8),
		size_m = size(1.6, 2.1, 0.08),
		color = palette.teal,
		body = "dynamic",
		mass_kg = 20,
		drag = 2,
	}
	world.spawn {
		parent = door,
		shape = "sphere",
		at = position(0.6, 0, 0),
		size_m = size(0.14, 0.14, 0.3),
		color = palette.gold,
		solid = false,
	}
	physics.joint { kind = "hinge", entity = door, at = at(-23.3, 1.12, 8.8), limits = { -100, 100 } }
end

return function()
	build_pitch()
	build_wrecking_ball()
	build_seesaw()
	build_den()
	world.spawn {
		name = "magic box",
		shape = "box",
		at = at(-3.5, 0.6, 10),
		size_m = 1.2,
		color = palette.violet,
		material = { roughness = 0.25, glow = 0.25 },
		behaviour = "behaviours/magic_box",
	}
	world.spawn {
		name = "dummy",
		model = "assets/hero.glb",
		at = at(5, 0, 7),
		rotation = rotation { yaw_deg = 160 },
		color = palette.gold,
		material = { metallic = 0.6, roughness = 0.3 },
		character = { radius_m = 0.3 },
		behaviour = "behaviours/dummy",
	}
end
