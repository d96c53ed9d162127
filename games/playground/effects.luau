--!strict
-- Celebrations.

local kit = require("./kit")
local palette = require("./palette")

local COLORS = { palette.coral, palette.gold, palette.teal, palette.violet }

local effects = {}

function effects.confetti(at: Position)
	sound.play { file = "assets/pop.wav", at = at }
	for _, color in COLORS do
		particles.emit {
			at = at,
			count = 25,
			velocity = vector.create(0, 4, 0),
			scatter_speed = 6,
			gravity_scale = 0.5,
			drag = 2,
			life_s = 1.6,
			color = color,
		}
	end
end

function effects.firework()
	sound.play { file = "assets/pop.wav", pitch = 0.4 + 0.2 * math.random() }
	particles.emit {
		at = kit.at(math.random(-25, 30), math.random(13, 21), math.random(-30, -10)),
		count = 400,
		scatter_speed = 16,
		gravity_scale = 0.25,
		drag = 1.8,
		life_s = 2.2,
		size_m = 0.12,
		color = COLORS[math.random(#COLORS)],
		glow = 8,
		streak_s = 0.12,
	}
end

return effects
