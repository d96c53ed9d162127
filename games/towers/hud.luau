--!strict
-- All that is drawn over the picture.

local types = require("./types")

local CREAM, GOLD, INK = "#f7eedb", "#f2c25c", "#1c1712"
local NOTICE_TICKS, FADE_TICKS, HELP_TICKS = 300, 30, 600
local GOALS: { [string]: string } = {
	key = "Find the key to the keep. Try the foot of the tall tower.",
	door = "Unlock the keep.",
	lever = "Climb the keep, and find a way onto the high bridge.",
	beacon = "Cross the bridge and light the beacon.",
}

local hud = {}

local function place_name(state: types.State): string
	local room = state.hero.room
	if room then
		return state.castle:nodes({ name = room })[1].extras.title
	end
	return if state.hero.swimming then "The moat" else state.castle.extras.title
end

local function fading(ticks_left: number): number
	return math.clamp(ticks_left / FADE_TICKS, 0, 1)
end

local function draw_play(state: types.State)
	ui.panel({ anchor = "top_left", offset = vector.create(20, 20, 0), gap = 2 }, function()
		ui.label(place_name(state), { text_size = 28, color = GOLD })
		ui.label(GOALS[state.goal])
		if state.goblets > 0 then
			ui.label(`Goblets: {state.goblets} of {state.all_goblets}`, { color = GOLD })
		end
	end)
	if state.target then
		ui.panel({ anchor = "center", offset = vector.create(0, 90, 0) }, function()
			ui.label(
				`{if ui.uses_gamepad() then "X" else "E"}: {state.target.data.prompt}`,
				{ text_size = 22 }
			)
		end)
	end

	local text, opacity = "WASD walks, Shift runs and Space jumps", fading(HELP_TICKS - state.played_ticks)
	if state.notice then
		text, opacity = state.notice.text, fading(state.notice.tick + NOTICE_TICKS - time.tick)
	end
	if opacity > 0 then
		ui.panel({ anchor = "bottom", offset = vector.create(0, -40, 0), opacity = opacity }, function()
			ui.label(text)
		end)
	end
end

local function draw_ending(state: types.State)
	local seconds = state.played_ticks // 60
	local clock = string.format("%d:%02d", seconds // 60, seconds % 60)
	ui.panel({ anchor = "top_left", offset = vector.create(30, 30, 0), padding = 24, gap = 12 }, function()
		ui.label("The beacon is lit!", { text_size = 40, color = GOLD })
		ui.label(`It took you {clock}, and you found {state.goblets} of {state.all_goblets} goblets.`)
		ui.button { text = "Play again", action = "again", focus = true }
	end)
end

function hud.draw(state: types.State)
	ui.theme {
		accent = GOLD,
		text = { color = CREAM },
		panel = { background = `{INK}b8`, corner = 8, padding = vector.create(16, 10, 0) },
		button = { background = "#8c2420", corner = 6 },
		hover = { background = "#b5352c" },
	}
	if state.goal == "won" then
		draw_ending(state)
	else
		draw_play(state)
	end
end

return hud
