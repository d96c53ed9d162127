--!strict
-- What is drawn over a level: the count of fireflies, the clock, the level's name and the signs' hints.

local theme = require("./theme")
local types = require("types")

local TITLE_S = 2.5

local hud = {}

function hud.draw(state: types.State, title: string)
	ui.image {
		image = "assets/firefly.png",
		columns = 6,
		frame = 1,
		style = { anchor = "top_left", offset = vector.create(4, 4), width = 16 },
	}
	ui.label(`{state.fireflies}`, { anchor = "top_left", offset = vector.create(22, 7) })
	ui.label(theme.clock(state.played_ticks), { anchor = "top_right", offset = vector.create(-7, 7) })

	local left_s = state.level_began_s + TITLE_S - time.elapsed_s
	if left_s > 0 and not state.checkpoint then
		ui.panel(
			{ anchor = "top", offset = vector.create(0, 14), opacity = math.min(2 * left_s, 1) },
			function()
				theme.heading(title)
			end
		)
	end

	local sign = world.find({ tag = "sign", near = state.frog.position, within_m = 3 })[1]
	if sign then
		ui.panel(
			{ anchor = "bottom", offset = vector.create(0, -5), padding = vector.create(11, 8) },
			function()
				ui.label(theme.with_controls(sign.data.hint))
			end
		)
	end
end

return hud
