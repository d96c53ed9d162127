--!strict
-- Gather firewood and light the five cairns before the wolves get you. Then walk on as far as you like.

local acts = require("./hero/acts")
local company = require("./ui/company")
local daylight = require("./daylight")
local gait = require("./behaviours/gait")
local hands = require("./hero/hands")
local hud = require("./ui/hud")
local inventory = require("./ui/inventory")
local items = require("./items")
local landscape = require("./landscape")
local legs = require("./hero/legs")
local menu = require("./ui/menu")
local pack = require("./pack")
local screens = require("./hero/screens")
local theme = require("./ui/theme")
local trail = require("./trail")
local types = require("./types")
local visits = require("./hero/visits")

type State = types.State

local game = {}

game.defaults = { heroes = {}, away = {}, cairns = {}, dens = {}, bare = {}, lit = 0, dusk = 0 }

-- What a guest may send besides keys and plain buttons.
local SLOT = { min = 1, max = pack.COLUMNS * pack.ROWS }
game.messages = {
	move_item = SLOT,
	["move_item.2"] = SLOT,
	discard_item = SLOT,
	choose = { max_chars = 16 },
	address = { max_chars = screens.ADDRESS_CHARS },
	connect = { max_chars = screens.ADDRESS_CHARS },
}

-- Guests have no use for these, which only grow.
game.private = { away = "server", bare = "server" }

function game.start(state: State)
	landscape.make()
	daylight.show(state.dusk)
	trail.lay(state)
	sound.music { file = "assets/music.wav", volume = 0.5, fade_s = 3 }
end

game.join, game.leave = visits.begin, visits.finish

function game.control(state: State, player: Player)
	local entity = state.heroes[player.id]
	if not time.paused then
		acts.advance(entity)
	end
	if not screens.control(entity, player) and entity.data.hearts > 0 then
		legs.control(entity, player)
		hands.control(state, entity, player.input)
	end
	gait.pose(entity)
end

function game.tick(state: State)
	-- The world waits only while nobody is playing in it, and a guest always is.
	local is_anyone_playing = false
	for _, entity in state.heroes do
		is_anyone_playing = is_anyone_playing
			or not entity.data.screen
			or net.is_remote(entity.owner :: Player)
		hands.show(entity)
	end
	time.paused = not is_anyone_playing
	if time.paused then
		return
	end
	for _, entity in state.heroes do
		acts.tick(state, entity)
		items.beckon(entity.position)
		trail.wake_dens(state.dens, entity.position)
	end
	daylight.tick(state)
end

function game.draw(state: State, _, player: Player)
	local entity = state.heroes[player.id]
	local hero = entity.data :: types.Hero
	theme.apply()
	if hero.screen == "menu" then
		menu.draw(state, player)
	elseif hero.screen == "company" then
		company.draw(hero)
	elseif hero.screen == "pack" then
		inventory.draw(hero, player)
	else
		hud.draw(state, entity, player)
	end
end

return game
