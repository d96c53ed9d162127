--!strict
-- What is over the picture during play: the task in hand, and what the buttons would do.

local actions = require("../hero/actions")
local loose = require("../world/loose")
local notice = require("./notice")
local quests = require("../story/quests")
local theme = require("./theme")
local types = require("../types")

type State = types.State

local hud = {}

function hud.draw_veil(state: State)
	local veil = state.veil
	if veil.opacity > 0 then
		ui.panel {
			anchor = "center",
			width = "100%",
			height = "100%",
			corner = 0,
			background = veil.color,
			opacity = veil.opacity,
		}
	end
end

local function draw_task()
	local task = quests.current()
	if task then
		ui.panel({
			anchor = "top_left",
			offset = vector.create(20, 20),
			background = "#12101c90",
			padding = 14,
			gap = 2,
		}, function()
			ui.label(task.title, { color = theme.GOLD })
			ui.label(task.text, { text_size = 18 })
		end)
	end
end

local function draw_prompt(state: State)
	local offer = actions.offer(state)
	if offer or not state.has_walked then
		ui.panel(
			{ anchor = "bottom", offset = vector.create(0, -50), direction = "row", gap = 28, padding = 12 },
			function()
				if offer then
					theme.control("use", offer.prompt, 22)
				else
					theme.control("walk", "Walk", 22)
					theme.control("look", "Look", 22)
				end
			end
		)
	end
end

function hud.draw(state: State)
	draw_task()
	draw_prompt(state)
	notice.draw(state)
	ui.panel({ anchor = "bottom_right", background = theme.CLEAR, gap = 6, opacity = 0.85 }, function()
		if loose.strays(state)[1] then
			theme.control("tidy", "Put the blocks back", 16)
		end
		theme.control("ask", "Ask Glim", 16)
		theme.control("journal", "Journal", 16)
	end)
end

return hud
