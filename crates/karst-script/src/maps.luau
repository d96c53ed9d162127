--!strict
-- Spawns the objects of Tiled maps, and remembers which scene each layer of tiles goes with.

type Table = { [any]: any }
type Call = (...any) -> (any, string?)

local native: Table, prelude: Table, sequels: Table = ...
local kept: Table = native.runtime

-- Those of the present space.
local function owners(): Table
	local space = spaces.current
	kept.layer_owners[space] = kept.layer_owners[space] or {}
	return kept.layer_owners[space]
end

local function claim(layer: string)
	owners()[layer] = prelude.acting.scene
end

function prelude.remove_layers_of(scene: string)
	for _, layer in tiles.layers() do
		if owners()[layer] == scene then
			tiles.remove_layer(layer)
		end
	end
end

prelude.sequel("tiles.add_layer", function(options: Table)
	claim(options.name)
end)
prelude.sequel("tiles.remove_layer", function(layer: string)
	owners()[layer] = nil
end)

local function spawn(object: Table, blueprints: Table): (Entity?, string?)
	local options: Table = object.own
	options.blueprint = options.data.blueprint or blueprints[object.class] or object.look
	local entity, problem = prelude.spawn(options, 0)
	if entity and entity.exists and object.class ~= "" then
		entity:add_tag(object.class)
	end
	return entity, problem
end

sequels["tiles.load"] = function(call: Call): Call
	return function(options: any, ...: any)
		local map, problem = call(options, ...)
		if problem then
			return nil, problem
		end
		for _, layer in map.layers do
			claim(layer)
		end
		for index, object in map.objects do
			map.objects[index], problem = spawn(object, options.blueprints or {})
			if problem then
				return nil,
					`tiles.load: {options.file}: object {object.id}: {string.gsub(
						problem,
						"^world.spawn: ",
						""
					)}`
			end
		end
		return map
	end
end
