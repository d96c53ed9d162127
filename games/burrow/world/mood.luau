--!strict
-- Light, haze, music and the spores that drift in the air.

local types = require("../types")

local mood = {}

function mood.underground()
	sky.set_plain { color = "#0c1c2c", ambient_nits = 14, visibility_m = 170 }
	sky.set { exposure_ev100 = 4 }
	sound.music { file = "assets/sounds/lullaby.wav", volume = 0.45, fade_s = 4 }
end

function mood.dawn()
	sky.set_plain(nil)
	sky.set { hour = 7, exposure_ev100 = 12.6, cloud_cover = 0.35, visibility_m = 2500 }
end

function mood.sparkle(at: Position, color: string, count: number)
	particles.emit {
		at = at,
		spread_m = 1,
		count = count,
		scatter_speed = 4,
		drag = 2.5,
		size_m = 0.09,
		life_s = 1.4,
		color = color,
		glow = 3,
	}
end

function mood.tick(state: types.State)
	particles.emit {
		at = state.hero.position + vector.create(0, 5, 0),
		spread_m = vector.create(40, 12, 40),
		count = 0.7,
		velocity = vector.create(0.1, 0.12, 0),
		scatter_speed = 0.25,
		life_s = 7,
		size_m = 0.02,
		last_size_m = 0.1,
		color = "#b0ffe0",
		glow = 1.5,
	}
end

return mood
