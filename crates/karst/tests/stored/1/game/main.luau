-- Keeps a little of everything, and reads it all back in each tick.
local game = { version = 1, defaults = { rings = 0, digs = 0, seen = {} } }

function game.ring(state)
	state.rings += 1
end

function game.start(state)
	terrain.generate { recipe = "recipes/land.toml" }
	scene.place("scenes/yard.toml")
	world.spawn { name = "porch", model = "assets/porch.gltf", at = position(-20, 20, 0) }
	state.hero = world.spawn { name = "hero", character = true, shape = "capsule", at = position(0, 9, 0) }
	state.hero.data.pack = { "rope", "lamp" }
	world.spawn { name = "crate", shape = "box", body = "dynamic", at = position(-20, 22, 0) }
	state.bytes = buffer.fromstring("kept")
	timer.every { ticks = 50, call = "main.ring" }
	camera.follow(state.hero)
	spaces.add { name = "mine" }
	spaces.within("mine", function()
		blocks.generate { preset = "hills", seed = 7 }
	end)
	spaces.add { name = "cave" }
	spaces.within("cave", function()
		canvas.set { pixels_per_m = 4 }
		tiles.load { file = "assets/cave.tmx" }
	end)
end

function game.tick(state)
	state.hero:walk(camera.heading(input.axis("right"), input.axis("forward")) * 3)
	if input.pressed("dig") then
		state.digs += 1
		profile.digs = (profile.digs or 0) + 1
		terrain.dig { at = position(30 * state.digs, 0, 0), radius_m = 5, depth_m = 2 }
		spaces.within("mine", function()
			blocks.set(position(0, 90, 0), "lamp")
		end)
	end
	state.name = input.sent("name") or state.name
	state.seen = {
		heights_cm = { terrain.height(30, 0) * 100 // 1, terrain.height(-30, 0) * 100 // 1 },
		block = spaces.within("mine", function()
			return blocks.get(position(0, 90, 0))
		end),
		tiles = spaces.within("cave", function()
			return #tiles.find { layer = "walls", x = -9, y = -9, columns = 18, rows = 18 }
		end),
		pack = state.hero.data.pack,
		bytes = buffer.tostring(state.bytes),
		profile = profile.digs,
	}
end

return game
