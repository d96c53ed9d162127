--!strict
-- The part of Karst that runs inside the script VM. It is loaded before any game code.

type Table = { [any]: any }

-- A declared call. It returns its result, or nil and what was wrong.
type Call = (...any) -> (any, string?)

type Members = {
	functions: { [string]: Call },
	getters: { [string]: Call },
	setters: { [string]: Call },
	-- By metamethod, then by the type of the right-hand side.
	operators: { [string]: { [string]: Call } },
	-- The complaint about a name that is none of the above, or that cannot be written.
	refuse: (name: string) -> string,
}

type Native = {
	prelude_name: string,
	entity_id: (entity: any) -> number,
	least_key: (t: Table) -> any,
	is_playing: () -> boolean,
	loading: (begins: boolean) -> (),
	note_frames: () -> (),
	print: (line: string) -> (),
	random: Call,
	random_seed: Call,
	find_module: (name: string, from: string) -> (string, string?),
	load_module: (path: string) -> (() -> any, string?),
}

local native: Native = ...
local globals: any = _G
local raw_next: any = next

-- Iteration order ---------------------------------------------------------------------------------

-- Luau keeps 1..#t in the array part, so a table with nothing after that is in order already.
local function is_plain_array(t: Table): boolean
	local length = rawlen(t)
	return raw_next(t, if length > 0 then length else nil) == nil
end

local function unordered_key(key: any): never
	error(
		`cannot iterate over a table with a {typeof(key)} as a key; use booleans, numbers, strings or entities`,
		0
	)
end

local RANKS: { [string]: number } = { boolean = 1, number = 2, string = 3, entity = 4 }

local function array_length(t: Table): number
	local length = 0
	while rawget(t, length + 1) ~= nil do
		length += 1
	end
	return length
end

-- Keys sort by their rank, then by the second result.
local function place(key: any, length: number): (number, any)
	local kind = typeof(key)
	if kind == "number" and key >= 1 and key <= length and key % 1 == 0 then
		return 0, key
	elseif kind == "boolean" then
		return 1, if key then 1 else 0
	elseif kind == "entity" then
		return 4, native.entity_id(key)
	end
	return RANKS[kind] or unordered_key(key), key
end

-- `also` counts as a key, even if it has been cleared.
local function sorted_keys(t: Table, also: any): { any }
	if also ~= nil and rawget(t, also) == nil then
		local original = t
		t = { [also] = true }
		for key in raw_next, original do
			t[key] = true
		end
	end
	local length = array_length(t)
	local ranks: { [number]: { any } } = {}
	local entities: Table = {}
	for key in raw_next, t do
		local rank, order = place(key, length)
		local orders = ranks[rank]
		if orders then
			table.insert(orders, order)
		else
			ranks[rank] = { order }
		end
		if rank == 4 then
			entities[order] = key
		end
	end
	local keys: { any } = {}
	for rank = 0, 4 do
		local orders = ranks[rank]
		if orders then
			table.sort(orders)
			for _, order in orders do
				table.insert(
					keys,
					if rank == 1 then order == 1 elseif rank == 4 then entities[order] else order
				)
			end
		end
	end
	return keys
end

-- For each table that `next` is going through in this hook, the key that follows each key.
local WEAK_KEYS = { __mode = "k" }
local followers: { [Table]: Table } = setmetatable({}, WEAK_KEYS) :: any
local LAST = {}

local function next_in_order(t: Table, after: any): (any, any)
	if type(t) ~= "table" then
		error(`invalid argument #1 to 'next' (table expected, got {typeof(t)})`, 2)
	end
	local key
	if after == nil then
		followers[t] = nil
		key = if rawget(t, 1) ~= nil then 1 else native.least_key(t)
		if key ~= nil and not RANKS[typeof(key)] then
			unordered_key(key)
		end
	else
		local following: any = followers[t]
		if not following or following[after] == nil then
			following = {}
			local keys = sorted_keys(t, after)
			for index, each in keys do
				following[each] = if index < #keys then keys[index + 1] else LAST
			end
			followers[t] = following
		end
		key = following[after]
		while key ~= LAST and rawget(t, key) == nil do
			key = following[key]
		end
	end
	if key == nil or key == LAST then
		return nil
	end
	return key, rawget(t, key)
end

local function walk(t: Table): any
	if getmetatable(t :: any) == nil and is_plain_array(t) then
		return t
	end
	local keys, index = sorted_keys(t), 0
	return function(): (any, any)
		while index < #keys do
			index += 1
			local value = rawget(t, keys[index])
			if value ~= nil then
				return keys[index], value
			end
		end
		return nil
	end
end

-- Every generic `for` is rewritten to pass through here.
local function in_order(iterator: any, subject: any, first: any): (any, any, any)
	if iterator == next_in_order and first == nil and type(subject) == "table" then
		return walk(subject)
	elseif type(iterator) == "table" then
		local meta = getmetatable(iterator)
		if type(meta) ~= "table" or (rawget(meta, "__iter") == nil and rawget(meta, "__call") == nil) then
			return walk(iterator)
		end
	end
	return iterator, subject, first
end

globals.next = next_in_order

function globals.pairs(t: Table): (any, Table, nil)
	if type(t) ~= "table" then
		error(`invalid argument #1 to 'pairs' (table expected, got {typeof(t)})`, 2)
	end
	return next_in_order, t, nil
end

-- The standard library, made repeatable -----------------------------------------------------------

-- Raising here gives scripts plain string errors that name their own line.
local function checked(call: Call): (...any) -> any
	return function(...)
		local result, problem = call(...)
		if problem then
			error(problem, 2)
		end
		return result
	end
end

globals.math.random = checked(native.random)
globals.math.randomseed = checked(native.random_seed)

-- The built-in versions use fused multiply-add on CPUs that have it.
local function lerp(a: any, b: any, t: number): any
	return if t == 1 then b else a + (b - a) * t
end
globals.math.lerp = lerp
globals.vector.lerp = lerp

-- An address differs in every run, so a value that would show one is numbered instead. Numbers
-- that are given out while drawing are counted apart, since frames must not affect the game.
local raw_tostring, raw_format = tostring, string.format
local HAS_ADDRESS: { [string]: boolean } = { table = true, ["function"] = true, thread = true, buffer = true }
local function new_names(): { count: number, numbers: Table }
	return { count = 0, numbers = setmetatable({}, WEAK_KEYS) :: any }
end
local played_names, other_names = new_names(), new_names()

local function tostring(value: any): string
	local text = raw_tostring(value)
	local kind = if HAS_ADDRESS[type(value)] then string.match(text, "^(%w+): 0x%x+$") else nil
	if not kind then
		return text
	end
	local names = if native.is_playing() then played_names else other_names
	if not names.numbers[value] then
		names.count += 1
		names.numbers[value] = names.count
	end
	return raw_format("%s: %d", kind, names.numbers[value])
end
globals.tostring = tostring

-- Interpolated strings come here too.
function globals.string.format(pattern: string, ...: any): string
	local count = select("#", ...)
	for index = 1, count do
		if HAS_ADDRESS[type((select(index, ...)))] then
			local values: { any } = { ... }
			for each = index, count do
				values[each] = if HAS_ADDRESS[type(values[each])]
					then tostring(values[each])
					else values[each]
			end
			return raw_format(pattern, table.unpack(values, 1, count))
		end
	end
	return raw_format(pattern, ...)
end

function globals.print(...: any)
	local words: { any } = table.pack(...) :: any
	for index = 1, select("#", ...) do
		words[index] = tostring(words[index])
	end
	native.print(table.concat(words, "\t"))
end

type Failure = { message: string, modules: { string }, lines: { number } }

local FAILURE = {
	__tostring = function(failure: Failure): string
		return failure.message
	end,
}

local function describe(problem: any): Failure
	if type(problem) == "table" and getmetatable(problem) == FAILURE then
		return problem
	end
	native.note_frames()
	local own = if type(problem) == "table" then rawget(problem, "message") else nil
	local failure: Failure = { message = tostring(own or problem), modules = {}, lines = {} }
	for level = 2, 40 do
		local module, line = debug.info(level, "sl")
		if module and line > 0 and module ~= native.prelude_name then
			table.insert(failure.modules, module)
			table.insert(failure.lines, line)
		end
	end
	return setmetatable(failure, FAILURE) :: any
end

local LOADING = {}
local modules: { [string]: any } = {}

local function run_module(path: string): any
	if modules[path] == LOADING then
		error(
			`{path} requires itself, through other modules or directly; move what they share into a third`,
			0
		)
	elseif modules[path] == nil then
		local chunk, problem = native.load_module(path)
		if problem then
			error(problem, 0)
		end
		modules[path] = LOADING
		native.loading(true)
		local outcome = { xpcall(chunk, describe) }
		native.loading(false)
		modules[path] = if outcome[1] then { outcome[2] } else nil
		if not outcome[1] then
			error(outcome[2], 0)
		end
	end
	return modules[path][1]
end

function globals.require(name: string): any
	local path, problem = native.find_module(tostring(name), (debug.info(2, "s")))
	if problem then
		error(problem, 2)
	end
	return run_module(path)
end

-- These read the clock, the heap or the disk, or escape the rewriting of loops.
for _, name in { "collectgarbage", "gcinfo", "getfenv", "loadstring", "newproxy", "setfenv" } do
	globals[name] = nil
end
globals.table.foreach = nil

-- The API -----------------------------------------------------------------------------------------

-- Fills `meta` for a library, or for a type, whose calls take the object first.
local function dress(meta: Table, members: Members, is_type: boolean): Table
	local functions: Table = {}
	for name, call in members.functions do
		functions[name] = checked(call)
	end
	local getters, setters = members.getters, members.setters

	function meta.__index(object: any, name: any): any
		local getter = getters[name]
		if not getter then
			return rawget(functions, name) or error(members.refuse(tostring(name)), 2)
		end
		local result, problem = getter(if is_type then object else nil)
		if problem then
			error(problem, 2)
		end
		return result
	end

	function meta.__newindex(object: any, name: any, value: any)
		local setter = setters[name] or error(members.refuse(tostring(name)), 2)
		local _, problem = setter(object, value)
		if problem then
			error(problem, 2)
		end
	end

	for name, by_type in members.operators do
		meta[name] = function(left: any, right: any): any
			if name == "__add" and type(left) == "vector" then
				left, right = right, left
			end
			local call = by_type[typeof(right)]
				or error(
					`attempt to perform arithmetic ({name:sub(3)}) on {typeof(left)} and {typeof(right)}`,
					2
				)
			local result, problem = call(left, right)
			if problem then
				error(problem, 2)
			end
			return result
		end
	end

	-- A table whose metatable is hidden can no longer be frozen.
	local dressed = if is_type then meta else table.freeze(setmetatable(functions, meta) :: any)
	meta.__metatable = false
	table.freeze(meta)
	return dressed
end

-- Hooks -------------------------------------------------------------------------------------------

-- Every buffer that can be reached from `roots`, and every table that is not frozen already.
local function writable_values(roots: { Table }): { Table }
	local seen: { [Table]: boolean } = {}
	local writable: { Table } = {}
	while #roots > 0 do
		local t = table.remove(roots) :: Table
		if not seen[t] then
			seen[t] = true
			if not table.isfrozen(t) then
				table.insert(writable, t)
			end
			for _, value in raw_next, t do
				if type(value) == "table" then
					table.insert(roots, value)
				elseif type(value) == "buffer" then
					table.insert(writable, value :: any)
				end
			end
		end
	end
	return writable
end

local function copy(value: any, copies: Table): any
	if type(value) ~= "table" then
		return value
	elseif copies[value] == nil then
		local clone = table.clone(value)
		copies[value] = clone
		for key, inner in raw_next, value do
			rawset(clone, key, copy(inner, copies))
		end
	end
	return copies[value]
end

local prelude = {
	in_order = in_order,
	checked = checked,
	dress = dress,
	run_module = run_module,
	modules = modules,
	copy = copy,
	describe = describe,
	writable_values = writable_values,
}

function prelude.try(hook: (...any) -> any, ...: any): (boolean, any)
	table.clear(followers)
	return xpcall(hook, describe, ...)
end

function prelude.fill_defaults(state: Table, defaults: Table)
	local copies = {}
	for key, value in raw_next, defaults do
		if rawget(state, key) == nil then
			rawset(state, key, copy(value, copies))
		end
	end
end

return prelude
