--!strict
-- A hero's touch drops another box at a random place, at most once in five seconds.

local challenges = require("challenges")
local effects = require("effects")
local kit = require("kit")
local palette = require("palette")
local types = require("types")

local COOLDOWN_TICKS = 5 * 60
local COLORS = { palette.coral, palette.gold, palette.teal, palette.blue }

local magic_box = {}

local function drop_box()
	local x, z = math.random() * 14 - 6, math.random() * 12
	local color = COLORS[math.random(#COLORS)]
	world.spawn {
		tags = "conjured",
		shape = "box",
		at = kit.at(x, 5, z),
		size_m = 0.8,
		color = color,
		body = "dynamic",
		mass_kg = 10,
		spin = vector.create(70, 40, 20),
		behaviour = "behaviours/thud",
	}
	-- The splat shows where it will land.
	world.spawn {
		at = kit.at(x, 0, z),
		rotation = rotation { pitch_deg = -90, yaw_deg = math.random(360) },
		decal = { image = "assets/splat.png", size_m = vector.create(2.5, 2.5, 0.1), color = color },
	}
	effects.confetti(kit.at(x, 5, z))
end

function magic_box.contact_begin(state: types.State, entity: Entity, contact: Contact)
	local is_hero = contact.other ~= nil and contact.other:has_tag("hero")
	if is_hero and timer.cooldown { name = "conjure", ticks = COOLDOWN_TICKS, entity = entity } then
		drop_box()
		challenges.advance(state, "box")
		-- Its colour comes back as it recharges.
		entity.color = palette.navy
		tween.start { target = entity, to = { color = palette.violet }, ticks = COOLDOWN_TICKS, ease = "in" }
	end
end

return magic_box
