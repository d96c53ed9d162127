--!strict
-- What is drawn over a match: the clock, the scores, the crosshair and the winner.

local beam = require("tag/beam")
local kit = require("kit")
local names = require("names")
local palette = require("palette")
local rules = require("tag/rules")
local scores = require("tag/scores")
local theme = require("./theme")
local types = require("types")

local MOST_ROWS = 8

local tag = {}

local function score_row(name: string, tags: string, points: string, style: Style)
	style.direction = "row"
	ui.panel(style, function()
		ui.label(name, { grow = true })
		ui.label(tags, { width = 40, align = "end" })
		ui.label(points, { width = 54, align = "end" })
	end)
end

local function table_of_scores(state: types.State, match: types.Match, own_id: number)
	local padding = vector.create(10, 3, 0)
	score_row("", "Tags", "Points", { text_size = 14, color = theme.FAINT, padding = padding })
	for place, row in scores.ranked(state, match) do
		if place <= MOST_ROWS or row.id == own_id then
			local is_it = row.id == match.it and (match.phase == "chase" or match.phase == "head_start")
			score_row(`{place}  {names.of(state, row.id)}`, tostring(row.tags), tostring(row.points), {
				padding = padding,
				corner = 8,
				background = if is_it then palette.beam else nil,
				color = if row.id == own_id and not is_it then palette.gold else nil,
			})
		end
	end
end

local function clock(match: types.Match)
	local seconds = math.ceil(match.ticks_left / 60)
	ui.panel({ direction = "row", justify = "fill", padding = vector.create(10, 0, 0) }, function()
		ui.label(`Round {match.round} of {rules.ROUNDS}`, { text_size = 22, color = palette.gold })
		if match.phase == "chase" then
			ui.label(
				string.format("%d:%02d", seconds // 60, seconds % 60),
				{ text_size = 30, color = if seconds <= 10 then palette.coral else nil }
			)
		end
	end)
end

local function circle(size: number, border: number, color: string)
	ui.panel {
		anchor = "center",
		width = size,
		height = size,
		corner = size / 2,
		padding = 0,
		background = "#00000000",
		border = border,
		border_color = color,
	}
end

local function crosshair(figure: types.Hero)
	local charge = beam.charge(figure)
	circle(34, 5, `{palette.navy}90`)
	circle(32, 3, if charge < 1 then theme.FAINT else "#ffffff")
	circle(6, 3, palette.beam)
	if charge < 1 then
		ui.panel({
			anchor = "center",
			offset = vector.create(0, 32, 0),
			width = 48,
			height = 8,
			corner = 4,
			padding = 2,
		}, function()
			ui.panel { width = 44 * charge, height = 4, corner = 2, background = palette.gold }
		end)
	end
end

local function banner(state: types.State, match: types.Match, figure: types.Hero)
	local id = figure.player.id
	local text, color = `{names.of(state, match.it)} is it. Run!`, `{palette.navy}e0`
	if match.it == id then
		text, color = "You are it!", palette.beam
	elseif not kit.is_on_pier(figure.body.position) then
		text = "No points off the pier"
	elseif rules.is_safe(match, id) then
		text, color = "Safe for a moment. Run!", palette.teal
	end
	-- Half of a split screen has no room for it in the middle.
	local is_wide = ui.size().x > 1100
	ui.panel({
		anchor = if is_wide then "top" else "top_right",
		offset = vector.create(if is_wide then 0 else -16, 16, 0),
		background = color,
		padding = vector.create(22, 8, 0),
	}, function()
		ui.label(text, { text_size = 26 })
	end)
end

local function standings(state: types.State, match: types.Match, own_id: number)
	local title = `End of round {match.round}`
	if match.phase == "over" then
		local leaders = scores.leaders(state, match)
		title = if #leaders > 1 then "A draw!" else `{names.of(state, leaders[1])} wins!`
	end
	ui.panel(
		{ anchor = "center", width = 440, padding = 24, gap = 4, border = 3, border_color = palette.gold },
		function()
			ui.label(title, { text_size = 42, align = "center", color = palette.gold })
			table_of_scores(state, match, own_id)
		end
	)
end

function tag.draw(state: types.State, match: types.Match, figure: types.Hero)
	local id = figure.player.id
	if match.phase == "rest" or match.phase == "over" then
		standings(state, match, id)
		return
	end
	ui.panel(
		{ anchor = "top_left", offset = vector.create(16, 16, 0), width = 290, padding = 10, gap = 2 },
		function()
			clock(match)
			table_of_scores(state, match, id)
		end
	)
	banner(state, match, figure)
	if match.phase == "head_start" then
		ui.label(
			tostring(math.ceil(match.ticks_left / 60)),
			{ anchor = "top", offset = vector.create(0, 120, 0), text_size = 110, shadow = palette.navy }
		)
	elseif match.it == id then
		crosshair(figure)
	end
end

return tag
