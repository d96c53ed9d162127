--!strict
-- Gather firewood and light the five cairns before the wolves get you. Then walk on as far as you like.

local acts = require("./hero/acts")
local daylight = require("./daylight")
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

type State = types.State

local game = {}

game.defaults = { heroes = {}, cairns = {}, dens = {}, bare = {}, lit = 0, dusk = 0 }

function game.start(state: State)
	landscape.make()
	daylight.show(state.dusk)
	trail.lay(state)
	sound.music { file = "assets/music.wav", volume = 0.5, fade_s = 3 }
end

function game.join(state: State, player: Player)
	local entity = world.spawn {
		blueprint = "blueprints/hero",
		name = if player.id == 1 then "player" else `player {player.id}`,
		at = trail.head(player.id),
		rotation = rotation { yaw_deg = -24 },
		owner = player,
		data = { slots = pack.new() },
	}
	state.heroes[player.id] = entity
	player.camera.follow(entity, { distance_m = 5.5, height_m = 2 })
	player.camera.set { yaw_deg = -14, pitch_deg = -2 }
end

function game.leave(state: State, player: Player)
	state.heroes[player.id]:despawn()
	state.heroes[player.id] = nil
end

function game.control(state: State, player: Player)
	local entity = state.heroes[player.id]
	if not screens.control(entity, player.input) and entity.data.hearts > 0 then
		legs.control(entity, player)
		hands.control(state, entity, player.input)
	end
end

function game.tick(state: State)
	-- The world waits only while nobody is playing in it.
	local is_anyone_playing = false
	for _, entity in state.heroes do
		is_anyone_playing = is_anyone_playing or not entity.data.screen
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
		menu.draw(state)
	elseif hero.screen == "pack" then
		inventory.draw(hero, player)
	else
		hud.draw(state, entity, player)
	end
end

return game
