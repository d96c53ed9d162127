--!strict
-- Dig, build a factory, fly to another planet for its crystal, and light the beacon.

local aboard = require("./play/aboard")
local defaults = require("./defaults")
local goals = require("./goals")
local heavens = require("./scenery/heavens")
local hud = require("./screens/hud")
local inside = require("./play/inside")
local menus = require("./screens/menus")
local outside = require("./play/outside")
local sites = require("./base/sites")
local story = require("./story")
local surface = require("./scenery/surface")
local theme = require("./screens/theme")
local types = require("./types")
local works = require("./factory/works")
local workshop = require("./scenery/workshop")

type State = types.State

local game = { defaults = defaults, start = story.open, on = { beacon_built = story.finish } }

local function play(state: State, dt: number)
	local planet, body = state.planet, state.hero
	if not planet or not body then
		aboard.tick(state, dt)
	elseif state.workshop then
		inside.tick(state, planet, state.workshop, body, dt)
	else
		outside.tick(state, planet, body, dt)
	end
	goals.tick(state)
end

function game.tick(state: State, dt: number)
	menus.tick(state)
	sound.music {
		file = if state.planet then "assets/music.wav" else "assets/drift.wav",
		volume = 0.5,
		fade_s = 3,
	}
	if time.paused or dt == 0 or state.phase == "title" then
		return
	end
	-- One factory holds the machines of every planet, so they work wherever the player is.
	works.tick(state.factory)
	if state.phase == "ending" then
		story.tick_ending(state, dt)
	else
		state.played_ticks += if state.phase == "playing" then 1 else 0
		play(state, dt)
	end
	if state.planet and not state.workshop then
		sites.animate(state, state.planet)
	end
end

function game.draw(state: State)
	if state.workshop then
		workshop.draw(state, state.workshop)
	elseif state.planet then
		heavens.draw_sky(state, state.planet)
		surface.draw(state, state.planet)
	else
		heavens.draw_space(state)
	end

	theme.apply()
	if time.paused or state.phase == "title" or state.phase == "ending" then
		menus.draw(state)
	else
		hud.draw(state)
	end
end

return game
