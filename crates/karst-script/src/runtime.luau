--!strict
-- Runs a game's hooks, and those of its scenes and behaviours; spawns blueprints; delivers events.
-- All that it remembers is plain data in `kept`, which is part of every snapshot. Its own loops are
-- not put in order, so whatever affects the game goes through an array or `in_order`.

type Table = { [any]: any }
type Call = (...any) -> (any, string?)

type Behaviour = { entity: Entity, module: string, is_gone: boolean? }
type Scene = { name: string, with: any }
type Change = { scene: Scene, keep: { Entity }, ticks: number, done: number }

type Kept = {
	-- In the order in which they were attached, and by entity.
	behaviours: { Behaviour },
	attached: { [Entity]: { Behaviour }? },
	blueprints: { [Entity]: string? },
	-- The scene that made each entity, and by space the one that made its terrain, itself and its blocks.
	owners: { [Entity]: string? },
	terrain_owners: { [string]: string? },
	space_owners: { [string]: string? },
	block_owners: { [string]: string? },
	-- Whether the game has ever had more than one.
	has_spaces: boolean?,
	-- By space, the scene that added each layer of tiles.
	layer_owners: { [string]: { [string]: string? }? },
	-- The scene that began each looping sound that has no entity.
	loops: { [number]: string? },
	-- The first is the one that `scene.load` brought in, unless it is `is_added`.
	scenes: { Scene & { is_added: boolean? } },
	change: Change?,
	-- One with `to` goes to no other entity, and only with `is_public` to the game and the scenes.
	events: { { name: string, value: any, to: Entity?, is_public: boolean? } },
	modules: { [string]: boolean },
}

local native: Table, prelude: Table, sequels: Table = ...
local kept: Kept, state: Table, entity_data: Table = native.runtime, native.state, native.entity_data
local in_order, copy = prelude.in_order, prelude.copy

local NONE: { Behaviour } = {}

local game: Table = {}
local views: { [number]: Table } = {}
-- The scene on whose behalf the running code acts.
local acting: string? = nil

-- The type checker knows only Luau's own answers to `typeof`.
prelude.kind_of = typeof

function prelude.act_for(scene: string?): string?
	local before = acting
	acting = scene
	return before
end

-- Modules by name ---------------------------------------------------------------------------------

local named: { [string]: Table } = {}

-- `place` is the call and the field that named it.
local function module_named(name: string, place: string?): Table
	if not named[name] then
		local missing = place and native.missing_module(name)
		if missing then
			error(`{place}{missing}`, 0)
		end
		local path, problem = native.find_module(name, "")
		local module = prelude.run_module(path or error(problem, 0))
		if type(module) ~= "table" then
			error(`{path} does not return a table; end it with \`return\` and the table of its functions`, 0)
		end
		named[name] = module
	end
	return named[name]
end

prelude.module_named = module_named

-- A restore loads it too, for the metatables that it registers.
function prelude.use_module(name: string, place: string?): Table
	local module = module_named(name, place)
	kept.modules[name] = true
	return module
end

function prelude.load_modules(names: { string })
	for _, name in names do
		if not native.missing_module(name) then
			module_named(name)
		end
	end
end

-- Entities ----------------------------------------------------------------------------------------

local function tell(behaviour: Behaviour, hook: any, ...: any)
	if hook and not behaviour.is_gone and behaviour.entity.exists then
		local before = acting
		acting = kept.owners[behaviour.entity]
		if kept.has_spaces then
			local space = native.enter_space(behaviour.entity)
			hook(state, behaviour.entity, ...)
			native.enter_space(space)
		else
			hook(state, behaviour.entity, ...)
		end
		acting = before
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
		error("world.spawn: a blueprint is made from itself", 0)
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
	acting = before
end

sequels["entity:node"] = function(call: Call): Call
	return function(level: any, name: any, ...: any)
		local found, problem = call(level, name, ...)
		if type(found) ~= "table" then
			return found, problem
		end
		local before = prelude.act_for(kept.owners[level])
		found, problem = prelude.spawn(found, 0)
		acting = before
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
			return nil, problem or "world.spawn: a blueprint is among its own children"
		end
		if options.trigger then
			prelude.add_trigger(entity, options.trigger)
		end
		kept.owners[entity] = acting
		kept.blueprints[entity] = if type(given.blueprint) == "string" then given.blueprint else nil
		for _, child in options.children or {} do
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
		for _, name in names do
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

-- A call whose Rust only checks its arguments, and whose work is `work`.
local function sequel(title: string, work: (...any) -> ...any)
	sequels[title] = function(call: Call): Call
		return function(...: any)
			local _, problem = call(...)
			if problem then
				return nil, problem
			end
			return (work(...))
		end
	end
end
prelude.sequel = sequel

sequel("entity:add_behaviour", function(entity: Entity, name: string)
	start(attach(entity, name))
end)
sequel("entity:remove_behaviour", detach)
sequel("entity.blueprint", function(entity: Entity)
	return kept.blueprints[entity]
end)
sequel("terrain.generate", function()
	kept.terrain_owners[spaces.current] = acting
end)
sequel("blocks.generate", function()
	kept.block_owners[spaces.current] = acting
end)

sequels["sound.play"] = function(call: Call): Call
	return function(options: any, ...: any)
		local id, problem = call(options, ...)
		if not problem and options.loops and not options.entity then
			kept.loops[id] = acting
		end
		return id, problem
	end
end
sequel("sound.stop", function(id: number)
	kept.loops[id] = nil
end)
sequel("events.emit", function(name: string, value: any, to: Entity?)
	table.insert(kept.events, { name = name, value = value, to = to })
end)

for _, title in { "ui.panel", "ui.button" } do
	sequels[title] = function(call: Call): Call
		return function(options: any, body: (() -> ())?, ...: any)
			local is_lit, problem = call(options, body, ...)
			if not problem then
				local depth = native.widget_depth()
				if body then
					body()
				end
				native.leave_widget(depth)
			end
			return is_lit, problem
		end
	end
end

sequels["breakpoint"] = function(call: Call): Call
	return function(...: any)
		local stops, problem = call(...)
		if stops then
			native.halt()
		end
		return nil, problem
	end
end

-- Scenes ------------------------------------------------------------------------------------------

local function run_scene(scene: Scene, hook: string, ...: any)
	local own = module_named(scene.name)[hook]
	if own then
		local before = prelude.act_for(scene.name)
		own(state, ...)
		acting = before
	end
end

local function unload(name: string)
	for index, scene in kept.scenes do
		if scene.name == name then
			kept.scenes = table.clone(kept.scenes)
			table.remove(kept.scenes, index)
			run_scene(scene, "stop")
			for entity: Entity, owner in in_order(kept.owners) do
				-- A child stays if its parent does.
				if owner == name and entity.exists and not entity.parent then
					entity:despawn()
				end
			end
			for entity, owner in kept.owners do
				kept.owners[entity] = if owner == name then nil else owner
			end
			for id, owner in in_order(kept.loops) do
				if owner == name then
					sound.stop(id)
				end
			end
			prelude.cancel_tasks_of(name)
			prelude.forget_placed(name)
			prelude.remove_places_of(name)
			return
		end
	end
end

local function add(scene: Scene, is_added: boolean)
	unload(scene.name)
	kept.scenes = table.clone(kept.scenes)
	table.insert(
		kept.scenes,
		if is_added then #kept.scenes + 1 else 1,
		{ name = scene.name, with = scene.with, is_added = is_added }
	)
	run_scene(scene, "start", scene.with)
	local before = prelude.act_for(scene.name)
	prelude.place_own(scene.name)
	acting = before
end

local function loaded_scene(): Scene?
	local first = kept.scenes[1]
	return if first and not first.is_added then first else nil
end

local function begin_change(scene: Scene, options: Table?)
	prelude.use_module(scene.name, "scene.load: ")
	local fade_s, keep = options and options.fade_s or 0, options and options.keep or {}
	local before = kept.change
	-- A trigger that asks again in every tick of the fade must not hold it back.
	if not (before and before.scene.name == scene.name and before.done <= before.ticks) then
		kept.change = { scene = scene, keep = table.clone(keep), ticks = math.round(fade_s * 30), done = 0 }
	end
end

local function change_scene(change: Change)
	local spared: { Entity } = {}
	for _, entity in change.keep do
		if entity.exists and kept.owners[entity] then
			kept.owners[entity] = nil
			entity.parent = nil
			table.insert(spared, entity)
		end
	end
	for _, scene in kept.scenes do
		unload(scene.name)
	end
	add(change.scene, false)
	for _, entity in spared do
		kept.owners[entity] = if entity.exists then change.scene.name else nil
	end
end

sequel("scene.load", function(name: string, options: Table?)
	begin_change({ name = name, with = options and options.with }, options)
end)
sequel("scene.restart", function(options: Table?)
	local scene = loaded_scene()
		or error("scene.restart: no scene is loaded; use `app.new_game` to start the whole game again", 0)
	begin_change({ name = scene.name, with = options and options.with or scene.with }, options)
end)
sequel("scene.add", function(name: string, with: any)
	prelude.use_module(name, "scene.add: ")
	add({ name = name, with = with }, true)
end)
sequel("scene.unload", unload)
sequel("scene.current", function(): string?
	local scene = loaded_scene()
	return scene and scene.name
end)
sequel("scene.changing", function()
	return kept.change ~= nil
end)

-- Hooks -------------------------------------------------------------------------------------------

local function run(hook: string, ...: any)
	acting = nil
	if game[hook] then
		game[hook](state, ...)
	end
	-- A scene that `start` adds has just had its own.
	for _, scene in if hook == "start" then {} :: any else kept.scenes do
		if table.find(kept.scenes, scene) then
			run_scene(scene, hook, ...)
		end
	end
end
prelude.run = run

local function listener(module: Table, name: string): any
	return module.on and module.on[name]
end

local function deliver_events()
	local index = 1
	while kept.events[index] do
		local event = kept.events[index]
		if event.is_public or not event.to then
			acting = nil
			if listener(game, event.name) then
				listener(game, event.name)(state, event.value)
			end
			for _, scene in kept.scenes do
				local hook = listener(module_named(scene.name), event.name)
				if hook then
					acting = scene.name
					hook(state, event.value)
				end
			end
		end
		local listeners: { Behaviour } = if event.to
			then kept.attached[event.to] or NONE
			else table.clone(kept.behaviours)
		for _, behaviour in listeners do
			tell(behaviour, listener(module_named(behaviour.module), event.name), event.value)
		end
		index += 1
	end
	table.clear(kept.events)
end

function prelude.settle()
	deliver_events()
	local change = kept.change
	if change then
		if change.done == change.ticks then
			change.done += 1
			change_scene(change)
			deliver_events()
		else
			change.done += 1
		end
		if kept.change == change and change.done > 2 * change.ticks then
			kept.change = nil
		end
		local share = if kept.change == change
			then 1 - math.abs(change.done - change.ticks) / (change.ticks + 1)
			else 0
		native.set_curtain(share)
	end
end

function prelude.tick(dt: number, rate: number)
	for _, level in native.changed_levels() or NONE :: any do
		follow_nodes(level)
	end
	prelude.hear_answer()
	run("tick", dt)
	local all, count = kept.behaviours, 0
	-- Those that are attached during this wait for the next tick.
	for index = 1, if rate > 0 then #all else 0 do
		local behaviour = all[index]
		local hook = module_named(behaviour.module).tick
		local own_dt = if hook and kept.has_spaces then native.step_of(behaviour.entity) else dt
		tell(behaviour, own_dt and hook, own_dt)
	end
	for index = 1, #all do
		local behaviour = all[index]
		all[index] = nil
		if not behaviour.is_gone then
			count += 1
			all[count] = behaviour
		end
	end
	prelude.step_tasks(rate)
end

local function deliver_contact(contact: Table)
	local hook = if contact.impulse then "contact_begin" else "contact_end"
	local function is_stale(): boolean
		return contact.impulse ~= nil
			and not (contact.entity.exists and (not contact.other or contact.other.exists))
	end
	if not is_stale() then
		run(hook, contact)
	end
	for _, behaviour in kept.attached[contact.entity] or NONE do
		tell(behaviour, not is_stale() and module_named(behaviour.module)[hook], contact)
	end
	for _, behaviour in contact.other and kept.attached[contact.other] or NONE do
		local turned = table.clone(contact)
		turned.entity, turned.other, turned.normal =
			contact.other, contact.entity, contact.normal and -contact.normal
		tell(behaviour, not is_stale() and module_named(behaviour.module)[hook], turned)
	end
end

function prelude.after_physics()
	local wants_all = game.contact_begin or game.contact_end
	for _, scene in kept.scenes do
		wants_all = wants_all
			or module_named(scene.name).contact_begin
			or module_named(scene.name).contact_end
	end
	if wants_all or #kept.behaviours > 0 then
		for _, contact in native.contacts(if wants_all then nil else kept.attached) do
			deliver_contact(contact)
		end
	end
	for _, cue in native.cues() or NONE do
		table.insert(kept.events, cue)
	end
	for _, event in native.journeys_ended() or NONE :: any do
		table.insert(
			kept.events,
			{ name = event.name, value = event.value, to = event.value, is_public = true }
		)
	end
	prelude.fire_triggers()
	for _, joint in native.broken() do
		if joint.exists then
			table.insert(kept.events, { name = "joint_broken", value = joint })
			joint:despawn()
		end
	end
	prelude.settle()
end

function prelude.has_hook(name: string): boolean
	local found = game[name]
	for _, scene in kept.scenes do
		found = found or module_named(scene.name)[name]
	end
	return found ~= nil
end

function prelude.view_of(player: Player): Table
	views[player.id] = views[player.id] or {}
	return views[player.id]
end

function prelude.draw(player: Player)
	run("draw", prelude.view_of(player), player)
end

function prelude.upgrade(from_version: number)
	acting = nil
	if game.upgrade then
		game.upgrade(state, from_version)
	end
end

function prelude.adopt_game(hooks: Table)
	for _, name in
		{
			"start",
			"join",
			"leave",
			"control",
			"tick",
			"draw",
			"contact_begin",
			"contact_end",
			"upgrade",
			"receive",
		}
	do
		if hooks[name] ~= nil and type(hooks[name]) ~= "function" then
			error(`the hook \`{name}\` is not a function`, 0)
		end
	end
	if hooks.defaults ~= nil and type(hooks.defaults) ~= "table" then
		error("`defaults` is not a table; write it like `{ score = 0 }`", 0)
	end
	game = hooks
end

function prelude.prepare()
	for _, name in
		{
			"behaviours",
			"attached",
			"blueprints",
			"owners",
			"scenes",
			"events",
			"modules",
			"tasks",
			"cooldowns",
			"loops",
			"placed",
			"layer_owners",
			"terrain_owners",
			"space_owners",
			"block_owners",
			"triggers",
			"visits",
			"journal",
		}
	do
		local all: Table = kept
		all[name] = all[name] or {}
	end
end

function prelude.fill_all_defaults()
	prelude.fill_defaults(state, game.defaults or {})
	for _, behaviour in kept.behaviours do
		if not behaviour.is_gone then
			fill_data(behaviour)
		end
	end
	for _, scene in kept.scenes do
		module_named(scene.name)
	end
	prelude.check_tasks()
end
