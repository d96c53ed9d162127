--!strict
-- Runs a game's hooks, and those of its scenes and behaviours, and delivers events.

type Table = { [any]: any }
type Behaviour = { entity: Entity, module: string, is_gone: boolean? }

type Kept = {
	behaviours: { Behaviour },
	attached: { [Entity]: { Behaviour }? },
	has_spaces: boolean?,
	scenes: { { name: string } },
	change: { ticks: number, done: number }?,
	-- One with `to` goes to no other entity, and only with `is_public` to the game and the scenes.
	events: { { name: string, value: any, to: Entity?, is_public: boolean? } },
}

local native: Table, prelude: Table = ...
local kept: Kept, state: Table = native.runtime, native.state
local module_named, sequel = prelude.module_named, prelude.sequel
local tell, fill_data, follow_nodes = prelude.tell, prelude.fill_data, prelude.follow_nodes
local run_scene, change_scene = prelude.run_scene, prelude.change_scene
local acting: { scene: string? } = prelude.acting

local NONE: { Behaviour } = {}

local game: Table = {}
local views: { [number]: Table } = {}

sequel("events.emit", function(name: string, value: any, to: Entity?)
	table.insert(kept.events, { name = name, value = value, to = to })
end)

local function run(hook: string, ...: any)
	acting.scene = nil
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
			acting.scene = nil
			if listener(game, event.name) then
				listener(game, event.name)(state, event.value)
			end
			for _, scene in kept.scenes do
				local hook = listener(module_named(scene.name), event.name)
				if hook then
					acting.scene = scene.name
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
	acting.scene = nil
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
