--!strict
-- What is drawn over the game: the title, the checklist, the clock, the hints and the result.

local challenges = require("challenges")
local driving = require("driving")
local name_tags = require("./name_tags")
local pad = require("tag/pad")
local palette = require("palette")
local party = require("party")
local records = require("records")
local rules = require("tag/rules")
local tag = require("./tag")
local theme = require("./theme")
local types = require("types")

local NOTICE_TICKS = 150

local hud = {}

local function checklist(state: types.State)
	ui.panel({ anchor = "top_left", offset = vector.create(16, 16, 0), gap = 4, width = 262 }, function()
		ui.panel({ direction = "row", justify = "fill" }, function()
			ui.label(
				`{challenges.count_done(state)} of {#challenges.ALL}`,
				{ text_size = 24, color = palette.gold }
			)
			ui.label(theme.clock(state.played_ticks), { text_size = 24 })
		end)
		for _, challenge in challenges.ALL do
			local is_done = challenges.is_done(state, challenge)
			local count = if challenge.goal > 1
				then ` {state.progress[challenge.id] or 0}/{challenge.goal}`
				else ""
			ui.panel({ direction = "row" }, function()
				ui.panel {
					width = 13,
					height = 13,
					corner = 7,
					border = 2,
					border_color = if is_done then palette.teal else theme.FAINT,
					background = if is_done then palette.teal else nil,
				}
				ui.label(
					challenge.text .. count,
					{ text_size = 15, color = if is_done then palette.teal else nil }
				)
			end)
		end
	end)
end

local function hints(state: types.State, figure: types.Hero)
	local player = figure.player
	ui.panel(
		{ anchor = "bottom", offset = vector.create(0, -16, 0), direction = "row", gap = 18, padding = 10 },
		function()
			if figure.car then
				ui.label(
					`{math.round(vector.magnitude(figure.car.velocity) * 3.6)} km/h`,
					{ width = 80, color = palette.gold }
				)
				theme.hint(player, "jump", "Brake")
				theme.hint(player, "use", "Get out")
			else
				if state.tag and rules.is_armed(state.tag, player.id) then
					theme.hint(player, "fire", "Fire")
				end
				theme.hint(player, "run", "Run")
				theme.hint(player, "crouch", if figure.body.swimming then "Dive" else "Crouch")
			end
			theme.hint(player, "view", "View")
			theme.hint(player, "night", "Night")
			if party.count(state) > 1 then
				theme.hint(player, "chat", "Chat")
			end
			theme.hint(player, "pause", "Menu")
		end
	)
end

local function prompts(state: types.State, figure: types.Hero)
	local player = figure.player
	if figure.body.position:distance(pad.AT) < 5 then
		local is_on = pad.holds(figure.body) and not figure.car
		ui.panel({ at = pad.AT + vector.create(0, if is_on then 2.2 else 0.6, 0), padding = 10 }, function()
			if not rules.can_start(state) then
				ui.label("Tag, for two or more", { text_size = 16 })
			elseif is_on then
				theme.hint(player, "use", "Play tag")
			else
				ui.label("Stand here to play tag", { text_size = 16 })
			end
		end)
	end
	local car = driving.free_car_near(figure)
	if car then
		ui.panel({ at = car.position + vector.create(0, 1.4, 0), padding = 10 }, function()
			theme.hint(player, "use", "Drive")
		end)
	end
end

local function title(player: Player)
	ui.label(
		"PLAYGROUND",
		{ anchor = "top", offset = vector.create(0, 50, 0), text_size = 92, shadow = palette.navy }
	)
	ui.panel({ anchor = "bottom", offset = vector.create(0, -16, 0), padding = 10 }, function()
		theme.hint(player, "jump", "Skip")
	end)
end

local function result(state: types.State, player: Player)
	ui.panel(
		{ anchor = "bottom_right", offset = vector.create(-24, -24, 0), align = "center", padding = 22 },
		function()
			ui.label(
				`All done in {theme.clock(state.played_ticks)}`,
				{ text_size = 40, color = palette.gold }
			)
			local best = records.best()
			if best then
				ui.label(
					if state.is_record
						then "A new best time!"
						else `Best: {theme.clock(best.ticks)}, by {best.name}`
				)
			end
			ui.panel({ direction = "row" }, function()
				ui.button { text = "Keep playing", action = "skip", focus = true }
				if not net.is_remote(player) then
					ui.button { text = "Play again", action = "new_game" }
				end
			end)
		end
	)
end

function hud.draw(state: types.State, figure: types.Hero)
	if state.phase == "opening" then
		title(figure.player)
	elseif state.phase == "finale" then
		result(state, figure.player)
	else
		name_tags.draw(state, figure)
		if state.tag then
			tag.draw(state, state.tag, figure)
		else
			prompts(state, figure)
			checklist(state)
		end
		hints(state, figure)
		if time.paused then
			ui.label("PAUSED", { anchor = "center", text_size = 42, shadow = palette.navy })
		end
		local notice = state.notice
		if notice and time.tick < notice.tick + NOTICE_TICKS then
			local opacity = math.min((notice.tick + NOTICE_TICKS - time.tick) / 30, 1)
			ui.panel({
				anchor = "top",
				offset = vector.create(0, 76, 0),
				background = palette.gold,
				opacity = opacity,
			}, function()
				ui.label(notice.text, { text_size = 24, color = palette.navy })
			end)
		end
	end
end

return hud
