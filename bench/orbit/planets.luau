--!strict
-- Replaces `main.luau` in a copy of `games/orbit`: lands on a new planet every 30 ticks, digs a tile, and
-- leaves. `state.visited` counts them.

local autopilot = require("flight/autopilot")
local crossing = require("flight/crossing")
local doors = require("play/doors")
local galaxy = require("cosmos/galaxy")
local ground = require("cosmos/ground")
local heavens = require("scenery/heavens")
local hero = require("play/hero")
local must = require("must")
local planets = require("cosmos/planets")
local ship = require("flight/ship")
local shot = require("flight/shot")
local story = require("story")
local types = require("types")

type State = types.State & { visited: number, square: number, queue: { Planet } }

local VISIT_TICKS, X = 30, 40.5

local function next_planet(state: State): Planet
	while #state.queue == 0 do
		local system = universe.system(galaxy.RULES, state.square, 0)
		state.square, state.queue = state.square + 1, if system then system.planets else {}
	end
	return must(table.remove(state.queue, 1))
end

local function land(state: State, planet: Planet)
	local body = state.ship.body
	body.position = autopilot.place({ planet = planet, x = X }, crossing.HEIGHT_M)
	state.shot.lead = vector.zero
	planets.keep_near(state, body.position)
	crossing.arrive(state, planet)
	spaces.within(planet.id, function()
		body.position = position(X, ship.rest_y(X))
		ship.shut_down(state.ship)
		doors.disembark(state, planet)
		camera.follow(must(state.hero))
	end)
end

local function leave(state: State, planet: Planet)
	hero.vanish(state)
	state.ship.body.position = position(X, crossing.HEIGHT_M)
	crossing.leave(state, planet)
	shot.follow_ship(state, 1)
	state.visited += 1
end

local game = { defaults = table.clone(require("defaults")) :: any }
game.defaults.visited, game.defaults.square, game.defaults.queue = 0, 0, {}

game.start = story.open

function game.tick(state: State)
	local step, planet = time.tick % VISIT_TICKS, state.planet
	if step == 0 then
		land(state, next_planet(state))
	elseif planet and step == 10 then
		ground.dig(state, planet, 44, ground.top(44) - 1)
	elseif planet and step == 20 then
		leave(state, planet)
	end
end

function game.draw(state: State)
	if state.planet then
		heavens.draw_sky(state, state.planet)
	else
		heavens.draw_space(state)
	end
end

return game
