--!strict
-- Spawns blueprints, and attaches behaviours to entities.

type Table = { [any]: any }
type Call = (...any) -> (any, string?)
type Behaviour = { entity: Entity, module: string, is_gone: boolean? }

type Kept = {
	-- In the order in which they were attached, and by entity.
	behaviours: { Behaviour },
	attached: { [Entity]: { Behaviour }? },
	blueprints: { [Entity]: string? },
	-- The scene that made each.
	owners: { [Entity]: string? },
	-- Whether the game has ever had more than one.
	has_spaces: boolean?,
}

local native: Table, prelude: Table, sequels: Table = ...
local kept: Kept, state: Table, entity_data: Table = native.runtime, native.state, native.entity_data
local copy, module_named, sequel = prelude.copy, prelude.module_named, prelude.sequel
local acting: { scene: string? } = prelude.acting

local NONE: { Behaviour } = {}

local function tell(behaviour: Behaviour, hook: any, ...: any)
	if hook and not behaviour.is_gone and behaviour.entity.exists then
		local before = acting.scene
		acting.scene = kept.owners[behaviour.entity]
		if kept.has_spaces then
			local space = native.enter_space(behaviour.entity)
			hook(state, behaviour.entity, ...)
			native.enter_space(space)
		else
			hook(state, behaviour.entity, ...)
		end
		acting.scene = before
	end
end

local function fill_data(behaviour: Behaviour)
	local defaults = module_named(behaviour.module).defaults
	if defaults then
		local data = entity_data[behaviour.entity] or {}
		entity_data[behaviour.entity] = data
		prelude.fill_defaults(data, defaults)
	end
end

local function attach(entity: Entity, name: string): Behaviour?
	prelude.use_module(name, "entity:add_behaviour: ")
	local own = table.clone(kept.attached[entity] or NONE)
	for _, behaviour in own do
		if behaviour.module == name then
			return nil
		end
	end
	local behaviour: Behaviour = { entity = entity, module = name }
	table.insert(own, behaviour)
	table.insert(kept.behaviours, behaviour)
	kept.attached[entity] = own
	fill_data(behaviour)
	return behaviour
end

local function start(behaviour: Behaviour?)
	if behaviour then
		tell(behaviour, module_named(behaviour.module).start)
	end
end

-- Lists are replaced and never changed, so a hook may do this while one is being gone through.
local function detach(entity: Entity, name: string?)
	for _, behaviour in kept.attached[entity] or NONE do
		if (name == nil or behaviour.module == name) and not behaviour.is_gone then
			local rest = table.clone(kept.attached[entity] or NONE)
			table.remove(rest, table.find(rest, behaviour))
			kept.attached[entity] = if #rest > 0 then rest else nil
			behaviour.is_gone = true
			tell({ entity = entity, module = behaviour.module }, module_named(behaviour.module).stop)
		end
	end
end

local function place_of(options: Table): string
	return if type(options.node) == "table"
		then `the level's node \`{options.node.name}\`: `
		else "world.spawn: "
end

local function merged(options: Table, depth: number): Table
	local blueprint = options.blueprint
	if type(blueprint) == "string" then
		blueprint = module_named(blueprint, `{place_of(options)}\`blueprint\`: `)
	elseif type(blueprint) ~= "table" then
		return options
	end
	if depth > 32 then
		error("world.spawn: a blueprint is made from itself, or from over 32 others", 0)
	end
	local all = table.clone(merged(blueprint, depth + 1))
	local data = if type(all.data) == "table" then copy(all.data, {}) else nil
	for key, value in options do
		all[key] = value
	end
	if data and type(options.data) == "table" then
		for key, value in options.data do
			data[key] = value
		end
	end
	all.data = data or all.data
	return all
end

-- Gives a level the entities that its file asks for, and no longer those that it does not.
local function follow_nodes(level: Entity)
	local gone, wanted = native.follow_nodes(level)
	for _, entity in gone do
		if entity.exists then
			entity:despawn()
		end
	end
	local before = prelude.act_for(kept.owners[level])
	for _, name in wanted do
		if level.exists then
			level:node(name)
		end
	end
	acting.scene = before
end

sequels["entity:node"] = function(call: Call): Call
	return function(level: any, name: any, ...: any)
		local found, problem = call(level, name, ...)
		if type(found) ~= "table" then
			return found, problem
		end
		local before = prelude.act_for(kept.owners[level])
		found, problem = prelude.spawn(found, 0)
		acting.scene = before
		return found, problem
	end
end

sequels["world.spawn"] = function(call: Call): Call
	local function spawn(given: any, depth: number, ...: any): (any, string?)
		local options = if type(given) == "table" then merged(given, 0) else given
		local names = if type(options) == "table" then options.behaviour else nil
		names = if type(names) == "table" then names else { names }
		for _, name in names do
			if type(name) == "string" then
				module_named(name, `{place_of(given)}\`behaviour\`: `)
			end
		end
		local entity, problem = call(options, ...)
		if problem and type(options) == "table" and options.node then
			problem = string.gsub(problem, "^world.spawn: ", function()
				return place_of(options)
			end)
		end
		if problem or depth > 32 then
			return nil,
				problem or "world.spawn: a blueprint is among its own children, or they are over 32 deep"
		end
		if options.trigger then
			prelude.add_trigger(entity, options.trigger)
		end
		kept.owners[entity] = acting.scene
		kept.blueprints[entity] = if type(given.blueprint) == "string" then given.blueprint else nil
		for _, child in prelude.in_order(options.children or {}) do
			local own = if type(child) == "table" then table.clone(child) else { blueprint = child }
			own.parent, own.data = entity, copy(own.data, {})
			local _, child_problem = spawn(own, depth + 1)
			if child_problem then
				entity:despawn()
				return nil, child_problem
			end
		end
		if options.model and native.is_level(entity) then
			follow_nodes(entity)
		end
		for _, name in prelude.in_order(names) do
			start(if entity.exists then attach(entity, name) else nil)
		end
		return entity
	end
	prelude.spawn = spawn
	return function(options: any, ...: any)
		return spawn(options, 0, ...)
	end
end

-- The call only checks, and lists what is to go. `stop` hooks come first, while all of it is still there.
sequels["entity:despawn"] = function(call: Call): Call
	return function(...: any)
		local all, problem = call(...)
		if problem then
			return nil, problem
		end
		for _, entity in all do
			detach(entity)
		end
		for _, entity in native.despawn(all[1]) do
			for _, behaviour in kept.attached[entity] or NONE do
				behaviour.is_gone = true
			end
			kept.attached[entity], kept.owners[entity], kept.blueprints[entity], entity_data[entity] =
				nil, nil, nil, nil
		end
		return nil
	end
end

sequel("entity:add_behaviour", function(entity: Entity, name: string)
	start(attach(entity, name))
end)
sequel("entity:remove_behaviour", detach)
sequel("entity.blueprint", function(entity: Entity)
	return kept.blueprints[entity]
end)

prelude.tell, prelude.fill_data, prelude.follow_nodes = tell, fill_data, follow_nodes
