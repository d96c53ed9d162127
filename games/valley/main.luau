--!strict
-- Light the five cairns, then walk on as far as you like.

local cairns = require("./cairns")
local hiker = require("./hiker")
local landscape = require("./landscape")

local TRAILHEAD = { x = -196, z = -182 }
local HELP_TICKS = 12 * 60

type State = {
	hikers: { [number]: hiker.Hiker },
	cairns: { cairns.Cairn },
	lit: number,
	finished_tick: number?,
}

local game = {}

game.defaults = { hikers = {}, lit = 0 }

function game.start(state: State)
	landscape.make()
	state.cairns = cairns.build()
end

function game.join(state: State, player: Player)
	local x, z = TRAILHEAD.x + 2 * (player.id - 1), TRAILHEAD.z
	player.camera.set { yaw_deg = -14, pitch_deg = 1 }
	state.hikers[player.id] = hiker.spawn(player, position(x, terrain.height(x, z), z))
end

function game.leave(state: State, player: Player)
	hiker.despawn(state.hikers[player.id])
	state.hikers[player.id] = nil
end

function game.control(state: State, player: Player, dt: number)
	hiker.control(state.hikers[player.id], player, dt)
end

function game.tick(state: State, dt: number)
	for _, figure in state.hikers do
		hiker.pose(figure, dt)
		state.lit += cairns.light_near(state.cairns, figure.feet.position)
	end
	cairns.flicker(state.cairns)
	if state.lit == #state.cairns and not state.finished_tick then
		state.finished_tick = time.tick
	end
end

function game.draw(state: State)
	local figure = state.hikers[1]
	if state.finished_tick then
		ui.label(`Every cairn is lit, in {state.finished_tick // 60} seconds. The valley goes on for ever.`)
	elseif figure then
		ui.label(`Cairns lit: {state.lit} of {#state.cairns}`)
		ui.label(cairns.directions(state.cairns, figure.feet.position, camera.forward) or "")
	end
	if time.tick < HELP_TICKS then
		ui.label("WASD walks, Shift runs, Space jumps, Esc frees the mouse")
	end
end

return game
