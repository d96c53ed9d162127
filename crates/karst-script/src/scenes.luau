--!strict
-- Loads and unloads scenes, with all that each has made.

type Table = { [any]: any }
type Call = (...any) -> (any, string?)
type Scene = { name: string, with: any }
type Change = { scene: Scene, keep: { Entity }, ticks: number, done: number }

type Kept = {
	-- The scene that made each entity, and by space the one that made its terrain and its blocks.
	owners: { [Entity]: string? },
	terrain_owners: { [string]: string? },
	block_owners: { [string]: string? },
	-- The scene that began each looping sound that has no entity.
	loops: { [number]: string? },
	-- The first is the one that `scene.load` brought in, unless it is `is_added`.
	scenes: { Scene & { is_added: boolean? } },
	change: Change?,
}

local native: Table, prelude: Table, sequels: Table = ...
local kept: Kept, state: Table = native.runtime, native.state
local in_order, module_named, sequel = prelude.in_order, prelude.module_named, prelude.sequel
local acting: { scene: string? } = prelude.acting

sequel("terrain.generate", function()
	kept.terrain_owners[spaces.current] = acting.scene
end)
sequel("blocks.generate", function()
	kept.block_owners[spaces.current] = acting.scene
end)

sequels["sound.play"] = function(call: Call): Call
	return function(options: any, ...: any)
		local id, problem = call(options, ...)
		if not problem and options.loops and not options.entity then
			kept.loops[id] = acting.scene
		end
		return id, problem
	end
end
sequel("sound.stop", function(id: number)
	kept.loops[id] = nil
end)

local function run_scene(scene: Scene, hook: string, ...: any)
	local own = module_named(scene.name)[hook]
	if own then
		local before = prelude.act_for(scene.name)
		own(state, ...)
		acting.scene = before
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
	acting.scene = before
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

prelude.run_scene, prelude.change_scene = run_scene, change_scene
