--!strict
-- A pier full of physics toys, and nine challenges to tick off against the clock.

local cutscenes = require("./cutscenes")
local driving = require("./driving")
local hero = require("./hero")
local hud = require("./screens/hud")
local menu = require("./screens/menu")
local night = require("./night")
local records = require("./records")
local theme = require("./screens/theme")
local types = require("./types")

local build_pier = require("./park/pier")
local build_rides = require("./park/rides")
local build_toys = require("./park/toys")
local build_track = require("./park/track")

type State = types.State

local game = { on = {} }

game.defaults = {
	phase = "opening",
	heroes = {},
	progress = {},
	played_ticks = 0,
	darkness = 0,
	is_night = false,
	lights = {},
}

function game.start(state: State)
	build_pier()
	build_rides()
	build_toys()
	build_track()
	night.show_sky(0)
	cutscenes.open(state)
end

function game.join(state: State, player: Player)
	state.heroes[player.id] = hero.spawn(player)
	hero.face_forward(state.heroes[player.id])
	cutscenes.aim_cameras(state)
end

function game.leave(state: State, player: Player)
	local figure = state.heroes[player.id]
	if figure.car then
		driving.get_out(figure, figure.car)
	end
	if state.menu and state.menu.player_id == player.id then
		menu.close(state)
	end
	figure.body:despawn()
	state.heroes[player.id] = nil
end

local function play(state: State, figure: types.Hero, dt: number)
	if input.pressed("night") then
		state.is_night = not state.is_night
	end
	if input.pressed("view") then
		figure.is_first_person = not figure.is_first_person
		hero.aim_camera(figure)
	end

	local car, free_car = figure.car, input.pressed("use") and driving.free_car_near(figure)
	if car and input.pressed("use") then
		driving.get_out(figure, car)
	elseif car then
		driving.control(figure, car, dt)
	elseif free_car then
		driving.get_in(figure, free_car)
	else
		hero.control(figure, dt)
	end
end

-- Here, bare `input` is this player's own.
function game.control(state: State, player: Player, dt: number)
	local figure = state.heroes[player.id]
	menu.control(state, player)
	if input.pressed("new_game") then
		app.new_game()
	elseif state.menu then
		return
	elseif not state.shot then
		play(state, figure, dt)
	elseif input.pressed(if state.phase == "opening" then "jump" else "skip") then
		cutscenes.hand_over(state)
	else
		hero.rest(figure)
	end
end

function game.tick(state: State, dt: number)
	cutscenes.aim_cameras(state)
	if not time.paused then
		state.played_ticks += if state.phase == "playing" then 1 else 0
		night.tick(state, dt)
	end
end

function game.on.won(state: State)
	local names = {}
	for id in state.heroes do
		table.insert(names, records.name(id))
	end
	state.is_record = records.offer(table.concat(names, " & "), state.played_ticks)
	cutscenes.finish(state)
end

-- Runs once for each part of a split screen.
function game.draw(state: State, _view: unknown, player: Player)
	theme.apply()
	if state.menu then
		menu.draw(state.menu, player)
	else
		hud.draw(state, state.heroes[player.id])
	end
end

return game
