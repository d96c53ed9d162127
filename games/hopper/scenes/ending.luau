--!strict
-- Home at dusk, among the fireflies that were caught.

local stage = require("stage")
local theme = require("screens/theme")
local types = require("types")

local ending = {}

function ending.start(_state: types.State)
	stage.build("home", { backdrop = "sunset", ambient = "#ffe4dc" })
	animation.play(world.find({ tag = "frog" })[1], { clip = "cheer" })
end

local function draw_swarm(count: number)
	for index = 1, count do
		local angle = time.elapsed_s * (0.15 + index % 7 * 0.03) + index * 2.4
		canvas.draw {
			sprite = { image = "assets/firefly.json", frame = (time.tick // 6 + index) % 6 + 1 },
			at = position(12 + 11 * math.sin(angle), 8.5 + 4 * math.sin(1.3 * angle + index)),
			flip_x = math.cos(angle) < 0,
			lit = false,
		}
	end
end

local function row(name: string, value: string)
	ui.panel({ direction = "row", justify = "fill" }, function()
		ui.label(name)
		ui.label(value, { color = theme.GOLD })
	end)
end

function ending.draw(state: types.State)
	draw_swarm(state.fireflies)
	local total = 0
	for _, count in state.totals do
		total += count
	end
	ui.panel({ anchor = "top", offset = vector.create(0, 20), width = 190 }, function()
		theme.heading("Home at last!")
		row("Fireflies", `{state.fireflies} of {total}`)
		row("Tumbles", `{state.tumbles}`)
		row("Time", theme.clock(state.played_ticks))
		ui.button { text = "Play again", action = "new_game", focus = true }
	end)
end

return ending
