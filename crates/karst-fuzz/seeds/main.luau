-- A little of all that a save or a server describes. Each game defines `PART` before it.
local game = {}
local V, P = vector.create, position

function game.ring(state)
	state.rings = (state.rings or 0) + 1
end

local function bodies(state)
	world.spawn { shape = "box", size_m = V(40, 2, 40), at = P(0, -1, 0) }
	state.hero = world.spawn { model = "hero.glb", character = true, at = P(3, 0.1, 0), tags = "hero" }
	animation.play(state.hero, { clip = "walk" })
	local crate =
		world.spawn { model = "crate.glb", body = "dynamic", at = P(0, 1, 0), light = { lumens = 9 } }
	physics.joint { kind = "rope", entity = crate, anchor = P(0, 5, 0) }
	world.spawn { shape = "sphere", parent = crate }
	world.spawn { shape = "box", at = P(9, 1, 0), vehicle = { wheels = { { offset = V(0, -0.4, 0) } } } }
	particles.emit { at = P(0, 1, 0), count = 3 }
	sound.play { file = "thud.wav", loops = true }
	nav.go(state.hero, { to = P(-5, 0, 5), speed = 3 })
end

local function ground(state)
	terrain.generate { preset = "flat" }
	terrain.scatter { model = "crate.glb", spacing_m = 40, solid_radius_m = 1 }
	state.hero = world.spawn { model = "hero.glb", at = P(16, 2, 16) }
	animation.set_ragdoll(state.hero, true)
end

local function flat(state)
	canvas.set { pixels_per_m = 4 }
	tiles.load { file = "cave.tmx" }
	state.hero = world.spawn { sprite = "rock.png", character = true, at = P(1, 3, 0) }
	world.spawn { sprite = "rock.png", at = P(5, 0, 0), platform = { path = { V(4, 0, 0) } } }
	world.spawn { polygon = { V(0, 0, 0), V(1, 0, 0), V(0, 1, 0) }, body = "dynamic", at = P(5, 2, 0) }
end

function game.start(state)
	local parts = { bodies, ground, flat }
	parts[PART](state)
	state.bytes, state.own = buffer.create(2), state
	state.hero.data.pack = { "rope", P(1, 2, 3), V(1, 2, 3), true }
	timer.every { ticks = 2, call = "main.ring" }
	camera.follow(state.hero)
end

function game.tick(state)
	state.hero.data.tick = time.tick
end

return game
