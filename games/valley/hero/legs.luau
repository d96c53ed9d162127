--!strict
-- Jogging, sprinting, jumping and swimming.

local acts = require("./acts")
local ground = require("../ground")
local types = require("../types")

local JOG_SPEED = 4.6
local SPRINT_SPEED = 7.6
local JUMP_SPEED = 5
local WATER_SHARE = 0.55

local legs = {}

function legs.control(entity: Entity, player: Player)
	local act = (entity.data :: types.Hero).act
	if acts.crouches(act) then
		return
	end
	local heading = player.camera.heading(player.input.axis("right"), player.input.axis("forward"))
	local speed = if player.input.held("run") then SPRINT_SPEED else JOG_SPEED
	if entity.position.y < (terrain.water_level_m or 0) - 0.4 then
		speed *= WATER_SHARE
	end
	entity:walk(heading * (if act then speed / 2 else speed))
	-- A swing keeps its aim.
	if not act or act.name ~= "swing" then
		ground.turn(entity, heading, 0.22)
	end
	if player.input.pressed("jump") then
		entity:jump(JUMP_SPEED)
	end
end

return legs
