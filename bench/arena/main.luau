--!strict
-- The game of the network benchmark and tests: players walk, jump and shoot on open ground.

type State = { bodies: { [number]: Entity }, shots: number, hits: number }

local SPEED = 6
local EYE = vector.create(0, 1.2, 0)

local game = {}

game.defaults = { bodies = {}, shots = 0, hits = 0 }

-- Where `travel` takes a player.
game.messages = { x = { min = -1e7, max = 1e7 }, z = { min = -1e7, max = 1e7 } }

function game.start()
	terrain.generate { preset = "flat" }
end

function game.join(state: State, player: Player)
	local body = world.spawn {
		name = `player {player.id}`,
		at = position(player.id % 16 * 6, 0, math.floor(player.id / 16) * 6),
		shape = "capsule",
		size_m = 1.8,
		character = true,
		owner = player,
	}
	state.bodies[player.id] = body
	camera.follow(body, { distance_m = 0 })
end

function game.leave(state: State, player: Player)
	state.bodies[player.id]:despawn()
	state.bodies[player.id] = nil
end

function game.control(state: State, player: Player)
	local body = state.bodies[player.id]
	if input.pressed("travel") then
		body.position = position(input.axis("x"), 0, input.axis("z"))
	end
	local heading = camera.heading(input.axis("right"), input.axis("forward"))
	body:walk(heading * SPEED)
	if heading ~= vector.zero then
		body.rotation = rotation { toward = heading }
	end
	if input.pressed("jump") then
		body:jump(5)
	end
	if input.pressed("fire") then
		local hit = physics.raycast { from = body.position + EYE, direction = camera.forward, ignore = body }
		state.shots += 1
		state.hits += if hit and hit.entity then 1 else 0
	end
end

return game
