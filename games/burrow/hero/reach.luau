--!strict
-- Which block the hero would lift, and where one would be put. There is no aiming: both go by facing.

local loose = require("../world/loose")
local types = require("../types")

type State = types.State

local UP = vector.create(0, 1, 0)
local REACH_M = 2.3
-- The hero's radius and half a block, less a little so that leaning on a block is not being in it.
local CLEARANCE_M = 0.78

local reach = {}

local function block_at(at: Position): Position
	return position(math.floor(at.x) + 0.5, math.floor(at.y + 0.3), math.floor(at.z) + 0.5)
end

local function facing(hero: Entity): vector
	return hero.rotation * vector.create(0, 0, -1)
end

local function is_free(at: Position): boolean
	return not blocks.is_solid(at)
end

-- The nearest that has no other on top of it, and is no higher than the hero can stretch.
function reach.block(state: State): types.Loose?
	local hero = state.hero
	local hands = hero.position + facing(hero) * 0.7
	local best, best_m = nil, math.huge
	for _, block in state.loose do
		local offset = block.at - hero.position
		local is_near = vector.magnitude(offset * vector.create(1, 0, 1)) < REACH_M
		-- The one underfoot comes last, since it is stood on to reach another.
		local is_underfoot = block.at == block_at(hero.position) - UP
		local distance_m = if is_underfoot then 2 * REACH_M else hands:distance(block.at)
		if is_near and math.abs(offset.y - 0.5) < 1.9 and distance_m < best_m then
			if not loose.find(state, block.at + UP) then
				best, best_m = block, distance_m
			end
		end
	end
	return best
end

-- Where a block comes to rest if it is let go at the hero's head, unless a wall is there.
local function landing(column: Position): Position?
	local at = column + UP
	if not is_free(at) then
		return nil
	end
	while is_free(at - UP) and blocks.get(at) ~= "water" do
		at -= UP
	end
	return at
end

-- An empty socket if one is near; else the block ahead; or against a wall, under the hero's own feet.
function reach.place(state: State): Position?
	local hero = state.hero
	local feet = hero.position
	for _, socket in world.find { tag = "socket", near = feet + facing(hero), within_m = REACH_M } do
		if is_free(socket.position) then
			return socket.position
		end
	end
	-- Along the nearest axis, so that blocks are laid edge to edge.
	local ahead = rotation { yaw_deg = math.round(hero.rotation.yaw_deg / 90) * 90 } * vector.create(0, 0, -1)
	for _, distance_m in { 0.6, 1.4 } do
		local at = landing(block_at(feet + ahead * distance_m))
		if not at then
			break
		end
		local offset = at - feet
		if math.max(math.abs(offset.x), math.abs(offset.z)) > CLEARANCE_M or offset.y < -0.7 then
			return at
		end
	end
	local own = block_at(feet)
	return if is_free(own + UP) and is_free(own + UP * 2) then landing(own) else nil
end

return reach
