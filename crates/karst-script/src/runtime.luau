--!strict
-- What the rest of the runtime shares: modules by name, sequels, and the scene that is acting. All that any of it
-- remembers is plain data in `kept`, which is part of every snapshot. Its own loops are not put in order, so whatever
-- affects the game goes through an array or `in_order`.

type Table = { [any]: any }
type Call = (...any) -> (any, string?)

local native: Table, prelude: Table, sequels: Table = ...
local kept: { modules: { [string]: boolean } } = native.runtime

-- The scene on whose behalf the running code acts.
local acting: { scene: string? } = {}
prelude.acting = acting

-- The type checker knows only Luau's own answers to `typeof`.
prelude.kind_of = typeof

function prelude.act_for(scene: string?): string?
	local before = acting.scene
	acting.scene = scene
	return before
end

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
