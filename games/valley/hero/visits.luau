--!strict
-- Arriving and leaving. One who comes back finds their place and their pack as they left them.

local ground = require("../ground")
local pack = require("../pack")
local trail = require("../trail")
local types = require("../types")

local visits = {}

function visits.begin(state: types.State, player: Player)
	local kept: types.Absence? = state.away[player.id]
	local place = kept and kept.at
	local entity = world.spawn {
		blueprint = "blueprints/hero",
		name = if player.id == 1 then "player" else `player {player.id}`,
		-- Others may have dug there since.
		at = if place then ground.under(place) else trail.head(player.id),
		rotation = rotation { yaw_deg = if kept then kept.yaw_deg else -24 },
		owner = player,
		data = {
			slots = if kept then kept.slots else pack.new(),
			selected = if kept then kept.selected else 1,
			hearts = kept and kept.hearts,
			arrived_s = time.elapsed_s,
		},
	}
	-- They may have been on a roof or a jetty, or afloat.
	if place and place.y > entity.position.y then
		entity.position = place
	end
	state.heroes[player.id], state.away[player.id] = entity, nil
	player.camera.follow(entity, { distance_m = 5.5, height_m = 2 })
	player.camera.set { yaw_deg = if kept then kept.yaw_deg else -14, pitch_deg = -2 }
end

function visits.finish(state: types.State, player: Player)
	local entity = state.heroes[player.id]
	local hero = entity.data :: types.Hero
	-- One who has fallen starts afresh, away from the wolves, but with their pack.
	local is_standing = hero.hearts > 0
	state.away[player.id] = {
		at = if is_standing then entity.position else nil,
		hearts = if is_standing then hero.hearts else nil,
		yaw_deg = entity.rotation.yaw_deg,
		slots = hero.slots,
		selected = hero.selected,
	}
	entity:despawn()
	state.heroes[player.id] = nil
end

return visits
