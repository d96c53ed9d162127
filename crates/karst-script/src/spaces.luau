--!strict
-- Runs code within a space, and takes away what is in one that goes.

type Table = { [any]: any }
type Call = (...any) -> (any, string?)

local native: Table, prelude: Table, sequels: Table = ...
local kept: Table = native.runtime

prelude.sequel("spaces.add", function(options: Table)
	kept.has_spaces, kept.space_owners[options.name] = true, prelude.acting.scene
end)

local function within(name: string, body: () -> any): any
	local before = native.enter_space(name)
	local went_well, outcome = xpcall(body, prelude.describe)
	native.enter_space(before)
	if not went_well then
		error(outcome, 0)
	end
	return outcome
end
prelude.sequel("spaces.within", within)

prelude.sequel("spaces.remove", function(name: string)
	-- Their `stop` hooks run while the space is still there.
	local all: { Entity } = within(name, function()
		return world.find {}
	end)
	for _, entity in all do
		if entity.exists then
			entity:despawn()
		end
	end
	kept.space_owners[name], kept.layer_owners[name], kept.terrain_owners[name] = nil, nil, nil
	kept.block_owners[name] = nil
	native.remove_space(name)
end)

sequels["entity:teleport"] = function(call: Call): Call
	return function(entity: any, options: any, ...: any)
		-- The first call only lists the joints that are in the way, if there are any.
		local joints, problem = call(entity, options, ...)
		if joints then
			for _, joint in joints do
				if joint.exists then
					joint:despawn()
				end
			end
			joints, problem = call(entity, options, ...)
		end
		return nil, problem
	end
end

function prelude.remove_places_of(scene: string)
	for _, name in spaces.all() do
		if kept.space_owners[name] == scene then
			spaces.remove(name)
		elseif spaces.exists(name) then
			within(name, function()
				prelude.remove_layers_of(scene)
				if kept.block_owners[name] == scene then
					blocks.clear()
					kept.block_owners[name] = nil
				end
				if kept.terrain_owners[name] == scene then
					terrain.clear()
					kept.terrain_owners[name] = nil
				end
				return nil
			end)
		end
	end
end
