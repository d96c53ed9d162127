--!strict
-- Replaces `main.luau` in a copy of `games/orbit`: starts in a fuelled ship, flies by autopilot through take-
-- off, transit and landing on the ice planet, and quits.

local aboard = require("play/aboard")
local autopilot = require("flight/autopilot")
local crossing = require("flight/crossing")
local galaxy = require("cosmos/galaxy")
local heavens = require("scenery/heavens")
local hud = require("screens/hud")
local ship = require("flight/ship")
local story = require("story")
local surface = require("scenery/surface")
local theme = require("screens/theme")
local types = require("types")
local works = require("factory/works")

local game = { defaults = require("defaults") }

function game.start(state: types.State)
	story.open(state)
	local craft, home = state.ship, state.home
	crossing.arrive(state, home.planet)
	spaces.within(home.planet.id, function()
		craft.body.position = position(home.x, ship.rest_y(home.x))
	end)
	craft.fuel, craft.is_landed, craft.owes_fuel, craft.heading_deg = ship.TANK, true, true, 0
	craft.course = autopilot.course_to(state, galaxy.home().planets[2])
	state.phase, state.shot = "playing", { rise_m = 0, lead = vector.zero, roll_deg = 0 }
end

function game.tick(state: types.State, dt: number)
	works.tick(state.factory)
	if state.hero then
		app.quit()
	else
		aboard.tick(state, dt)
	end
end

function game.draw(state: types.State)
	if state.planet then
		heavens.draw_sky(state, state.planet)
		surface.draw(state, state.planet)
	else
		heavens.draw_space(state)
	end
	theme.apply()
	hud.draw(state)
end

return game
