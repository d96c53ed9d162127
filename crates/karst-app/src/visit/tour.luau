--!strict
-- What `karst run LEVEL` plays: walking and flying in one level, with none of a game's own scripts.

local EYE_M = 1.63
local UP = vector.create(0, 1, 0)

-- Quake's maps are built for its own speed, gravity and steps.
local USUAL = { walk = 4.5, jump = 5, gravity_scale = 1, radius_m = 0.3, step_m = 0.45 }
local QUAKE = { walk = 8, jump = 8.5, gravity_scale = 25 / 9.81, radius_m = 0.44, step_m = 0.58 }

-- A box that throws the player at a place, or puts them there.
type Pad = { at: Position, reach: vector, to: Position, yaw_deg: number?, throws: boolean }
type Door = { name: string, at: Position, reach_m: number }
type State = {
	level: Entity,
	player: Entity,
	is_flying: boolean,
	is_quake: boolean,
	home: Position,
	pads: { Pad },
	doors: { Door },
}

local function become(state: State, at: Position, is_flying: boolean)
	local body = if state.is_quake then QUAKE else USUAL
	if state.player then
		state.player:despawn()
	end
	state.is_flying = is_flying
	state.player = world.spawn {
		name = "player",
		at = at,
		gravity_scale = body.gravity_scale,
		character = if is_flying
			then nil
			else { height_m = 1.75, radius_m = body.radius_m, step_m = body.step_m },
	}
	camera.follow(state.player, { distance_m = 0, height_m = EYE_M })
end

local function find_machines(state: State)
	local targets: { [string]: LevelNode } = {}
	for _, node in state.level:nodes { has = "targetname" } do
		targets[node.extras.targetname] = node
	end
	for _, node in state.level:nodes { role = "trigger", has = "target" } do
		local target: LevelNode? = targets[node.extras.target]
		local throws = node.extras.classname == "trigger_push"
		if target and (throws or node.extras.classname == "trigger_teleport") then
			local reach = node.size_m / 2 + vector.create(0.45, 0.9, 0.45)
			table.insert(state.pads, {
				at = node.position,
				reach = reach,
				to = target.position,
				yaw_deg = target.yaw_deg,
				throws = throws,
			})
		end
	end
	for _, node in state.level:nodes { name = "func_door" } do
		if node.size_m ~= vector.create(2, 2, 2) then
			state.level:node(node.name).solid = false
			table.insert(
				state.doors,
				{ name = node.name, at = node.centre, reach_m = vector.magnitude(node.size_m) / 2 + 2 }
			)
		end
	end
end

local function work_machines(state: State)
	local middle = state.player.position + UP * 0.875
	for _, door in state.doors do
		local entity = state.level:node(door.name)
		local is_shut = middle:distance(door.at) > door.reach_m
		if entity.visible ~= is_shut then
			entity.visible = is_shut
		end
	end
	for _, pad in state.pads do
		if not state.is_flying and vector.max(vector.abs(middle - pad.at), pad.reach) == pad.reach then
			local way = pad.to - pad.at
			if pad.throws and way.y > 0 then
				local seconds = math.sqrt(way.y / 12.5)
				state.player.velocity = vector.create(way.x / seconds, 25 * seconds, way.z / seconds)
			elseif not pad.throws then
				state.player.position = pad.to - UP * 0.7
				camera.set { yaw_deg = pad.yaw_deg }
			end
			return
		end
	end
end

local function tour(path: string, eye: Position, yaw_deg: number, pitch_deg: number, seeks_spawn: boolean)
	local game = {}

	function game.start(state: State)
		terrain.clear()
		state.level = world.spawn { model = path, level = { entities = false, view_distance_m = 1e5 } }
		state.is_quake, state.pads, state.doors = state.level.extras.format == "quake3", {}, {}
		if state.is_quake then
			find_machines(state)
		end
		local spawn: LevelNode? = if seeks_spawn then state.level:nodes({ role = "spawn" })[1] else nil
		local floor = physics.raycast { from = eye, direction = -UP, max_distance_m = 3 }
		state.home = if spawn then spawn.position elseif floor then floor.position else eye - UP * EYE_M
		become(state, state.home + UP * 0.02, not spawn and not floor)
		camera.set {
			yaw_deg = if spawn then spawn.yaw_deg else yaw_deg,
			pitch_deg = if spawn then 0 else pitch_deg,
			fov_deg = 65,
		}
	end

	function game.tick(state: State, dt: number)
		local body = if state.is_quake then QUAKE else USUAL
		if input.pressed("fly") then
			become(state, state.player.position, not state.is_flying)
		end
		local rise = UP * (input.axis("jump") - input.axis("sink"))
		if state.is_flying then
			local way = camera.forward * input.axis("forward") + camera.heading(input.axis("right"), 0) + rise
			state.player.position += way * (if input.held("run") then 40 else 8) * dt
		elseif state.player.velocity.y < -70 then
			become(state, state.home + UP * 0.02, false)
		else
			local heading = camera.heading(input.axis("right"), input.axis("forward"))
			state.player:walk(heading * body.walk * (if input.held("run") then 1.7 else 1) + rise * 2)
			if input.pressed("jump") then
				state.player:jump(body.jump)
			end
		end
		work_machines(state)
	end

	return game
end

return tour
