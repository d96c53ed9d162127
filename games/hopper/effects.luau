--!strict
-- Sounds and particles that several things make.

local effects = {}

-- A little change of pitch keeps a sound that is heard often from grating.
function effects.play(file: string, volume: number?)
	sound.play { file = file, volume = volume, pitch = 0.94 + 0.12 * math.random() }
end

function effects.dust(at: Position, count: number)
	particles.emit {
		at = at,
		spread_m = vector.create(0.6, 0.1),
		count = count,
		velocity = vector.create(0, 0.8),
		scatter_speed = 2.5,
		drag = 5,
		life_s = 0.4,
		size_m = 0.3,
		last_size_m = 0.08,
		color = "#fff0c2",
	}
end

function effects.sparks(at: Position, color: string, count: number)
	particles.emit {
		at = at,
		count = count,
		scatter_speed = 7,
		drag = 4,
		life_s = 0.6,
		size_m = 0.22,
		last_size_m = 0.05,
		color = color,
		glow = 1,
		order = 6,
	}
end

function effects.spray(at: Position, color: string, count: number)
	particles.emit {
		at = at,
		spread_m = vector.create(0.8, 0.1),
		count = count,
		velocity = vector.create(0, 5),
		scatter_speed = 3.5,
		gravity_scale = 0.6,
		life_s = 0.6,
		size_m = 0.17,
		color = color,
		order = 6,
	}
end

-- Specks that drift through the view. Call it in every tick.
function effects.motes(color: string)
	particles.emit {
		at = camera.position,
		spread_m = vector.create(40, 16),
		count = 0.2,
		velocity = vector.create(-0.5, -0.2),
		scatter_speed = 0.4,
		life_s = 4,
		size_m = 0.02,
		last_size_m = 0.16,
		color = color,
		glow = 0.6,
		order = -4,
	}
end

return effects
