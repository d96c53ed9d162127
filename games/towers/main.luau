--!strict
-- Find the way to the top of the castle, and light its beacon.
-- The level says where everything is: its nodes bring their own behaviours, hints and titles from Blender.

local hero = require("./hero")
local hud = require("./hud")
local types = require("./types")

type State = types.State

local game = { on = {} }

game.defaults = { goal = "key", goblets = 0, played_ticks = 0, stride_m = 0, was_swimming = false }

function game.start(state: State)
	state.castle = world.spawn { name = "castle", model = "assets/towers.glb" }
	state.all_goblets = #world.find { tag = "goblet" }
	hero.spawn(state)
	local hearth = state.castle:nodes({ name = "hearth" })[1]
	sound.play { file = "assets/fire.wav", at = hearth.position, range_m = 11, loops = true }
end

function game.tick(state: State, dt: number)
	if input.pressed("again") then
		app.new_game()
	elseif state.goal ~= "won" then
		state.played_ticks += 1
		hero.control(state, dt)
	end
end

function game.contact_begin(state: State, contact: Contact)
	local trigger = if contact.entity == state.hero
		then contact.other
		elseif contact.other == state.hero then contact.entity
		else nil
	if trigger and trigger.data.hint then
		events.emit("notice", trigger.data.hint)
		trigger.data.hint = nil
	end
end

function game.on.notice(state: State, text: string)
	state.notice = { text = text, tick = time.tick }
end

function game.on.won(state: State)
	state.goal, state.target, state.notice = "won", nil, nil
	local view = state.castle:nodes({ name = "postcard" })[1]
	camera.set {
		at = view.position,
		yaw_deg = view.yaw_deg,
		pitch_deg = view.rotation.pitch_deg,
		fov_deg = view.fov_deg,
	}
	sound.play { file = "assets/fanfare.wav" }
end

function game.draw(state: State)
	hud.draw(state)
end

return game
