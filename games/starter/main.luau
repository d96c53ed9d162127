--!strict
-- Collect the coins. Save a change to this file, and the running game takes it up.

local WALK_SPEED, RUN_SPEED, JUMP_SPEED = 5, 8, 5.5 -- metres a second

-- Each coin floats over a block as high as its `y`, or over the grass. −Z is ahead.
local COINS = {
	position(0, 0, -4),
	position(-6, 0, -9),
	position(4, 0.8, -9),
	position(4, 1.6, -12),
	position(4, 2.4, -15),
}

-- All that changes is kept in `state`, so that it survives a reload and goes into a save.
type State = { hero: Entity, score: number }

local game = {}

game.defaults = { score = 0 }

function game.start(state: State)
	terrain.generate { preset = "flat" }

	state.hero =
		world.spawn { shape = "capsule", size_m = 1.6, color = "#ff7043", character = true, tags = "hero" }
	camera.follow(state.hero, { distance_m = 7 })
	camera.set { pitch_deg = -12 }

	for _, place in COINS do
		if place.y > 0 then
			local size_m = vector.create(3, place.y, 3)
			world.spawn {
				shape = "box",
				at = place - vector.create(0, place.y / 2, 0),
				size_m = size_m,
				color = "#d9b98a",
			}
		end
		world.spawn {
			shape = "sphere",
			at = place + vector.create(0, 1, 0),
			size_m = vector.create(0.8, 0.8, 0.15),
			color = "#ffc820",
			material = { glow = 0.4, roughness = 0.3 },
			sensor = true,
			tags = "coin",
			behaviour = "coin",
		}
	end

	-- Dynamic bodies fall, roll and can be pushed.
	for x = -5, -3 do
		world.spawn {
			shape = "box",
			at = position(x * 1.2, 0.5, -6),
			color = "#3d9be9",
			body = "dynamic",
			mass_kg = 20,
		}
	end
	world.spawn {
		name = "ball",
		shape = "sphere",
		at = position(3, 0.5, -3),
		color = "#e9486b",
		body = "dynamic",
		drag = 0.5,
	}
end

-- Runs 60 times a second.
function game.tick(state: State)
	local heading = camera.heading(input.axis("right"), input.axis("forward"))
	state.hero:walk(heading * (if input.held("run") then RUN_SPEED else WALK_SPEED))
	if input.pressed("jump") then
		state.hero:jump(JUMP_SPEED)
	end
	if input.pressed("again") then
		app.new_game()
	end
end

-- Runs for each frame, and only reads. A button sends an action, which the next tick hears.
function game.draw(state: State)
	ui.label(`Coins: {state.score} of {#COINS}`, { text_size = 32 })
	ui.label("WASD walks, Shift runs, Space jumps and the mouse looks")
	if state.score == #COINS then
		ui.panel({ anchor = "center", align = "center", padding = 32, gap = 16 }, function()
			ui.label("You win!", { text_size = 48 })
			ui.button { text = "Play again", action = "again", focus = true }
		end)
	end
end

return game
