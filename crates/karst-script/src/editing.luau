--!strict
-- What the editor asks of a game's scripts. Entities come and go as numbers, and all else as plain data.

type Table = { [any]: any }

local native: Table, prelude: Table = ...
local module_named = prelude.module_named

function prelude.edit_spawn(path: string, id: string, fields: Table, parent: number): number
	local entry = { id = id, fields = fields }
	local entity =
		prelude.place_object(path, entry, if parent > 0 then native.entity_numbered(parent) else nil)
	return native.entity_id(entity)
end

function prelude.edit_despawn(number: number)
	local entity: Entity = native.entity_numbered(number)
	if entity.exists then
		entity:despawn()
	end
end

-- An object's fields, with those of its blueprints, and in `data` the defaults of its behaviours too.
local function resolved(fields: Table, depth: number): Table
	local has_blueprint = fields.blueprint ~= nil and depth < 32
	local blueprint = if type(fields.blueprint) == "string"
		then module_named(fields.blueprint)
		else fields.blueprint
	local all: Table = if has_blueprint then resolved(blueprint, depth + 1) else { data = {} }
	for key, value in fields do
		if key ~= "data" then
			all[key] = value
		end
	end
	for key, value in fields.data or {} do
		all.data[key] = value
	end
	for _, name in if type(all.behaviour) == "table" then all.behaviour else { all.behaviour } do
		for key, value in module_named(name).defaults or {} do
			if all.data[key] == nil then
				all.data[key] = value
			end
		end
	end
	return all
end

function prelude.edit_resolve(fields: Table): Table
	return resolved(fields, 0)
end

function prelude.edit_describe(name: string): Table
	local module, buttons = module_named(name), {}
	for _, button in module.buttons or {} do
		table.insert(buttons, tostring(button.text))
	end
	return {
		name = module.name,
		help = module.help,
		fields = module.fields,
		buttons = buttons,
		clicks = module.click ~= nil,
		drags = module.drag ~= nil,
	}
end

function prelude.edit_point(name: string, hook: string, fields: Table, place: Table)
	module_named(name)[hook](place.at, fields)
end

function prelude.edit_press(name: string, button: number, fields: Table)
	module_named(name).buttons[button].run(fields)
end

local function shown(value: any, depth: number): string
	if type(value) == "string" and depth > 0 then
		return string.format("%q", value)
	elseif type(value) ~= "table" then
		return tostring(value)
	elseif depth > 2 then
		return "{ … }"
	end
	local parts = {}
	for key, inner in prelude.in_order(value) do
		if #parts == 30 then
			table.insert(parts, "…")
			break
		end
		table.insert(parts, (if key == #parts + 1 then "" else `{key} = `) .. shown(inner, depth + 1))
	end
	return if #parts == 0 then "{}" else `\{ {table.concat(parts, ", ")} }`
end

function prelude.edit_evaluate(code: string): string
	local chunk, problem = native.compile(`local state = ... return {code}`)
	if not chunk then
		chunk, problem = native.compile(`local state = ... {code}`)
	end
	local results: { any } = { (chunk or error(problem, 0))(native.state) }
	for index, result in results do
		results[index] = shown(result, 0)
	end
	return table.concat(results, "\t")
end
