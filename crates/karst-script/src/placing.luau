--!strict
-- Spawns the objects of scene files.

type Table = { [any]: any }
type Entry = { id: string, line: number?, fields: Table }

local native: Table, prelude: Table = ...
local kept: Table = native.runtime
local KEYS: { [string]: boolean } = native.spawn_keys()

-- A rule that suits no ground grows only where it is planted.
local NOWHERE = { 1e5, 1e5 }

local function try_spawn(options: Table): (Entity?, string?)
	local is_fine, entity, problem = pcall(prelude.spawn :: (Table, number) -> (any, any), options, 0)
	return if is_fine then entity else nil, if is_fine then problem else tostring(entity)
end

-- One that cannot be spawned leaves a placeholder, so that a missing file costs nothing else.
function prelude.place_object(path: string, entry: Entry, parent: Entity?): Entity
	local options: Table = {}
	for key, value in entry.fields do
		options[key] = if KEYS[key] then value else nil
	end
	local angles = options.rotation_deg
	options.parent = parent
	if type(angles) == "vector" then
		options.rotation_deg = nil
		options.rotation = rotation { yaw_deg = angles.x, pitch_deg = angles.y, roll_deg = angles.z }
	end
	local entity, problem = try_spawn(options)
	if not entity then
		problem = string.gsub(problem or "", "^world.spawn: ", "")
		native.warn_of(path, entry.line, `\`{entry.id}\` is only a placeholder: {problem}`)
		local at = if prelude.kind_of(options.at) == "position" then options.at else nil
		entity = world.spawn {
			shape = "box",
			at = at,
			parent = parent,
			color = "#ff00c8",
			material = { glow = 0.5 },
			solid = false,
		}
	end
	native.set_placing(entity, path, entry.id, problem)
	return entity :: Entity
end

local function attempt(path: string, entry: Entry, call: (any) -> (), options: Table)
	local is_fine, problem = pcall(call :: (any) -> any, options)
	if not is_fine then
		native.warn_of(path, entry.line, (string.gsub(tostring(problem), "^[^ ]*:%d+: ", "")))
	end
end

function prelude.place_sky(path: string, entry: Entry)
	attempt(path, entry, sky.set, entry.fields)
end

function prelude.place_plants(path: string, entry: Entry)
	if native.can_scatter(tostring(entry.fields.model)) then
		local rule = table.clone(entry.fields)
		rule.height_m = rule.height_m or NOWHERE
		attempt(path, entry, terrain.scatter, rule)
	end
end

function prelude.place_scene(path: string)
	if kept.placed[path] ~= nil then
		return
	end
	local file, problem = native.read_scene(path)
	if problem then
		error(problem, 0)
	end
	kept.placed[path] = prelude.acting.scene or false
	local entities: { [string]: Entity } = {}
	for _, entry in file.objects do
		local parent = entities[entry.fields.parent or ""]
		entities[entry.id] =
			prelude.place_object(path, entry, if parent and parent.exists then parent else nil)
	end
	for _, entry in file.sky do
		prelude.place_sky(path, entry)
	end
	for _, entry in file.plants do
		prelude.place_plants(path, entry)
	end
end
prelude.sequel("scene.place", prelude.place_scene)

-- The file that has a module's name, if there is one.
function prelude.place_own(module: string)
	local path = string.gsub(module, "%.luau$", "") .. ".toml"
	if string.sub(path, 1, 7) == "scenes/" and native.has_scene(path) then
		prelude.place_scene(path)
	end
end

function prelude.forget_placed(scene: string)
	for path, owner in kept.placed do
		if owner == scene then
			kept.placed[path] = nil
		end
	end
end
