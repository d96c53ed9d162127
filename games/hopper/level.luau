--!strict
-- The rules that all levels share. `level.scene` makes a scene's hooks from a description.

local effects = require("./effects")
local frog = require("./behaviours/frog")
local hud = require("./screens/hud")
local pause = require("./screens/pause")
local stage = require("./stage")
local types = require("./types")

type State = types.State

export type Level = {
	title: string,
	-- Its folder in `levels/`.
	place: string,
	look: stage.Look,
	mote_color: string,
	is_dark: boolean?,
	-- In metres a second.
	scroll_speed: number?,
	next_scene: string,
}

local LANTERN = { color = "#ffb870", range_m = 7, lumens = 300, casts_shadow = true }
local GLOW = { color = "#ffe070", range_m = 2, lumens = 450 }

local level = {}

function level.retry(_state: State)
	scene.restart { fade_s = 0.4 }
end

function level.leave(state: State, next_scene: string)
	state.checkpoint = nil
	scene.load(next_scene, { fade_s = 0.8 })
end

local function release_fireflies(state: State, about: Level)
	local fireflies = world.find { tag = "firefly" }
	state.totals[about.place] = #fireflies
	for _, firefly in fireflies do
		firefly.data.key = `{about.place} {firefly.position.x} {firefly.position.y}`
		if state.caught[firefly.data.key] then
			firefly:despawn()
		elseif about.is_dark then
			firefly:set_light(GLOW)
		end
	end
end

local function start(state: State, about: Level)
	stage.build(about.place, about.look)
	release_fireflies(state, about)
	state.phase, state.level_began_s = "playing", time.elapsed_s
	state.frog = world.find({ tag = "frog" })[1]
	state.frog.position = state.checkpoint or state.frog.position
	state.frog:add_behaviour("behaviours/frog")
	if about.is_dark then
		world.spawn { parent = state.frog, at = position(0, 0.7), light = LANTERN }
	end
	camera.follow(
		state.frog,
		{ offset = vector.create(2, 1.5), dead_zone_m = vector.create(2, 3), smoothing_s = 0.15 }
	)
	camera.scroll = vector.create(about.scroll_speed or 0, 0)
end

local function tick(state: State, about: Level)
	pause.tick()
	if state.phase ~= "playing" or time.paused then
		return
	end
	state.played_ticks += 1
	effects.motes(about.mote_color)
	local at = state.frog.position
	if at.y < -1 or at.x < camera.view.from.x - 1 then
		frog.hurt(state)
	end
end

function level.scene(about: Level)
	local hooks = { on = {} }

	function hooks.start(state: State)
		start(state, about)
	end

	function hooks.tick(state: State)
		tick(state, about)
	end

	function hooks.stop(_state: State)
		camera.scroll, time.paused = vector.zero, false
	end

	function hooks.draw(state: State)
		hud.draw(state, about.title)
		pause.draw()
	end

	function hooks.on.frog_hurt(_state: State)
		camera.scroll = vector.zero
		timer.after { ticks = 30, call = level.retry }
	end

	function hooks.on.frog_home(_state: State)
		timer.after { ticks = 90, call = level.leave, with = about.next_scene }
	end

	return hooks
end

return level
