--!strict
-- How the game opens, in orbit round home, and how it ends.

local autopilot = require("./flight/autopilot")
local ease = require("./ease")
local galaxy = require("./cosmos/galaxy")
local homestead = require("./cosmos/homestead")
local must = require("./must")
local planets = require("./cosmos/planets")
local ship = require("./flight/ship")
local shot = require("./flight/shot")
local types = require("./types")

local TITLE_RISE_M = 68
local ENDING_TICKS, ENDING_RISE_M = 480, 74

local story = { ENDING_TICKS = ENDING_TICKS }

function story.open(state: types.State)
	planets.set_canvas()
	local planet = galaxy.home().planets[1]
	planets.keep_near(state, planet.at)
	state.home = homestead(state, planet)

	local at = autopilot.place({ planet = planet, x = state.home.x - 62 }, TITLE_RISE_M)
	local up = autopilot.place(state.home, 0) - planet.at
	local upright = rotation { roll_deg = math.deg(math.atan2(-up.x, up.y)) }
	state.ship = ship.spawn(at, upright.roll_deg - 40)
	-- The planet is to the right, which leaves room for the menu.
	local eye = planet.at + upright * vector.create(-85, 12)
	state.shot = { rise_m = TITLE_RISE_M, lead = eye - at, roll_deg = upright.roll_deg }
	state.ship.thrust, state.ship.flame.visible = 0.7, true
	shot.fit_ship(state)
	shot.show(state, at)
end

function story.begin(state: types.State)
	state.phase, state.ship.course = "playing", state.home
end

function story.finish(state: types.State, beacon: types.Site)
	state.phase, state.beacon = "ending", beacon
	state.shot.lead = camera.position - beacon.body.position
	animation.play(must(state.hero), { clip = "idle" })
	sound.play { file = "assets/win.wav" }
	camera.shake { strength_m = 0.3, duration_s = 1.5 }
end

function story.tick_ending(state: types.State, dt: number)
	state.ending_ticks += 1
	local rise_m = ENDING_RISE_M * ease.step(state.ending_ticks, 70, ENDING_TICKS)
	shot.draw_back(state, must(state.beacon).body.position, rise_m, dt)
end

function story.play_on(state: types.State)
	state.phase, state.shot.rise_m = "won", 0
	camera.zoom, camera.bend = 1, 0
	camera.follow(must(state.hero), { offset = vector.create(0, 1.5), smoothing_s = 0.15 })
end

return story
