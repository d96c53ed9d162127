--!strict
-- A pier full of physics toys, and nine challenges to tick off against the clock. With company, there is tag.

local beam = require("./tag/beam")
local challenges = require("./challenges")
local chat = require("./screens/chat")
local cutscenes = require("./cutscenes")
local driving = require("./driving")
local hero = require("./hero")
local hud = require("./screens/hud")
local marks = require("./tag/marks")
local menu = require("./screens/menu")
local names = require("./names")
local night = require("./night")
local online = require("./screens/online")
local pad = require("./tag/pad")
local records = require("./records")
local rules = require("./tag/rules")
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
	menus = {},
	names = {},
	progress = {},
	played_ticks = 0,
	darkness = 0,
	is_night = false,
	lights = {},
}

-- What a guest may send besides keys and plain buttons.
game.messages = {
	page = { max_chars = 16 },
	name = { max_chars = names.MAX_CHARS },
	draft = { max_chars = chat.MAX_CHARS },
	say = { max_chars = chat.MAX_CHARS, per_second = 2 },
	address = { max_chars = online.MAX_CHARS },
	connect = { max_chars = online.MAX_CHARS },
}

-- Nobody else should read a line that is half typed.
game.private = { menus = "player" }

function game.start(state: State)
	build_pier()
	build_rides()
	build_toys()
	build_track()
	pad.build()
	night.show_sky(0)
	cutscenes.open(state)
end

function game.join(state: State, player: Player)
	local figure = hero.spawn(player)
	state.heroes[player.id] = figure
	figure.is_aiming = state.tag ~= nil
	hero.face_forward(figure)
	cutscenes.aim_cameras(state)
	names.recall(state, player)
	if net.is_remote(player) then
		chat.announce(`{names.of(state, player.id)} has joined`)
	end
end

function game.leave(state: State, player: Player)
	local figure = state.heroes[player.id]
	if figure.car then
		driving.get_out(figure, figure.car)
	end
	figure.body:despawn()
	state.heroes[player.id], state.menus[player.id] = nil, nil
	chat.announce(`{names.of(state, player.id)} has left`)
end

local function play(state: State, figure: types.Hero, dt: number)
	if input.pressed("night") then
		state.is_night = not state.is_night
	end
	if input.pressed("view") then
		figure.is_first_person = not figure.is_first_person
		hero.aim_camera(figure)
	end

	local match = state.tag
	if match and rules.must_wait(match, figure.player.id) then
		hero.rest(figure)
		return
	elseif match then
		hero.control(figure, dt)
		return
	end

	local car, free_car = figure.car, input.pressed("use") and driving.free_car_near(figure)
	if car and input.pressed("use") then
		driving.get_out(figure, car)
	elseif car then
		driving.control(figure, car, dt)
	elseif free_car then
		driving.get_in(figure, free_car)
	elseif input.pressed("use") and pad.holds(figure.body) then
		events.emit("tag_wanted", figure.player.id)
	else
		hero.control(figure, dt)
	end
end

-- Here, bare `input` is this player's own.
function game.control(state: State, player: Player, dt: number)
	local figure = state.heroes[player.id]
	menu.control(state, player)
	if input.pressed("new_game") and not net.is_remote(player) then
		app.new_game()
	elseif state.menus[player.id] or time.paused then
		hero.rest(figure)
	elseif not state.shot then
		play(state, figure, dt)
		beam.control(state, figure)
	elseif input.pressed(if state.phase == "opening" then "jump" else "skip") then
		cutscenes.hand_over(state)
	else
		hero.rest(figure)
	end
end

function game.tick(state: State, dt: number)
	cutscenes.aim_cameras(state)
	time.paused = menu.holds_world(state)
	if time.paused then
		return
	elseif state.tag then
		rules.tick(state, state.tag)
	elseif state.phase == "playing" and next(state.heroes) then
		state.played_ticks += 1
	end
	marks.tick(state)
	night.tick(state, dt)
end

-- An event, since only the server hears those, and a guest could not line the others up.
function game.on.tag_wanted(state: State, player_id: number)
	rules.start(state, player_id)
end

function game.on.won(state: State)
	-- The fireworks wait for the end of a match.
	if state.tag then
		return
	end
	local team = {}
	for id in state.heroes do
		table.insert(team, names.of(state, id))
	end
	state.is_record = records.offer(table.concat(team, " & "), state.played_ticks)
	cutscenes.finish(state)
end

function game.on.tag_ended(state: State)
	if state.phase == "playing" and challenges.count_done(state) == #challenges.ALL then
		events.emit("won", nil)
	end
end

function game.receive(_state: State, view: types.View, name: string, value: any)
	if name == "chat" then
		chat.receive(view, value)
	end
end

-- Runs once for each part of a split screen.
function game.draw(state: State, view: types.View, player: Player)
	local open: types.Menu? = state.menus[player.id]
	theme.apply()
	if open and open.page ~= "chat" then
		menu.draw(state, open, player)
	else
		hud.draw(state, state.heroes[player.id])
		chat.draw(view, open)
	end
end

return game
