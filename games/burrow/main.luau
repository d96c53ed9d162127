--!strict
-- You wake under the lawn, very small, and go to ask the Queen why.

local actions = require("./hero/actions")
local ending = require("./story/ending")
local hud = require("./screens/hud")
local layout = require("./world/layout")
local legs = require("./hero/legs")
local menus = require("./screens/menus")
local mood = require("./world/mood")
local opening = require("./story/opening")
local quests = require("./story/quests")
local speech = require("./screens/speech")
local talking = require("./story/talking")
local theme = require("./screens/theme")
local types = require("./types")

type State = types.State

local game = {}

game.defaults = {
	phase = "title",
	cast = {},
	sites = {},
	loose = {},
	veil = { opacity = 0, color = "#000000" },
	is_reading = false,
	has_walked = false,
}

game.on = {
	dialogue_ended = talking.finish,
	journal_changed = quests.announce,
	farewell = ending.begin,
}

function game.start(state: State)
	layout.build(state)
	mood.underground()
	opening.show_title(state)
end

function game.tick(state: State)
	menus.tick(state)
	if time.paused then
		return
	end
	state.marker.visible = false
	if dialogue.line then
		talking.tick(state)
		legs.rest(state)
	elseif state.phase == "playing" then
		legs.tick(state)
		actions.tick(state)
	end
	mood.tick(state)
end

function game.draw(state: State)
	theme.apply()
	hud.draw_veil(state)
	if time.paused or state.phase == "title" or state.phase == "ended" then
		menus.draw(state)
	elseif dialogue.line then
		speech.draw(dialogue.line)
	elseif state.phase == "playing" then
		hud.draw(state)
	end
end

return game
