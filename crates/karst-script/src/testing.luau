--!strict
-- Runs a game's tests. Each is a coroutine, which waits while `karst test` does what it has asked for.

type Table = { [any]: any }
type Call = (...any) -> (any, string?)

local native: Table, prelude: Table, sequels: Table = ...

local running: thread? = nil

for _, name in
	{
		"step",
		"hold",
		"press",
		"send",
		"click",
		"expect_text",
		"play",
		"screenshot",
		"connect",
		"disconnect",
		"client",
	}
do
	sequels[`test.{name}`] = function(call: Call): Call
		return function(...: any)
			local _, problem = call(...)
			if problem then
				return nil, problem
			end
			local failure, answer = coroutine.yield()
			return answer and answer[1], if failure then `test.{name}: {failure}` else nil
		end
	end
end

sequels["test.step_until"] = function(call: Call): Call
	return function(is_met: () -> any, given: number?)
		local most, problem = call(is_met, given)
		for ticks = 0, most or -1 do
			if is_met() then
				return ticks
			elseif ticks < most then
				test.step()
			end
		end
		return nil, problem or `test.step_until: it was still not so after {most} ticks`
	end
end

local function difference(actual: any, expected: any, within: number, path: string, depth: number): string?
	local is_same = actual == expected
	if is_same or depth > 100 then
		return nil
	elseif typeof(actual) ~= typeof(expected) then
		is_same = false
	elseif type(actual) == "number" then
		is_same = math.abs(actual - expected) <= within
	elseif type(actual) == "vector" or prelude.kind_of(actual) == "position" then
		is_same = vector.magnitude((actual :: any) - expected) <= within
	elseif type(actual) == "table" then
		for _, keys in { expected, actual } do
			for key in prelude.in_order(keys) do
				local found =
					difference(actual[key], expected[key], within, `{path}[{tostring(key)}]`, depth + 1)
				if found then
					return found
				end
			end
		end
		return nil
	end
	return if is_same
		then nil
		else `expected {tostring(expected)}{if path == "" then "" else ` at {path}`}, got {tostring(
			actual
		)}`
end

sequels["test.expect"] = function(call: Call): Call
	return function(actual: any, expected: any, within: number?)
		local _, problem = call(actual, expected, within)
		local found = difference(actual, expected, within or 0, "", 0)
		return nil, problem or (found and `test.expect: {found}`)
	end
end

function prelude.list_tests(path: string): { string }
	local tests, names = prelude.run_module(path), {}
	if type(tests) ~= "table" then
		error("it does not return a table of tests; end it with `return tests`", 0)
	end
	for name, body in prelude.in_order(tests) do
		if type(name) == "string" and type(body) == "function" then
			table.insert(names, name)
		end
	end
	return names
end

function prelude.resume_test(path: string, name: string, problem: string?, answer: Table?): boolean
	local thread = running
		or coroutine.create(function()
			local passed, failure = xpcall(prelude.run_module(path)[name], prelude.describe, native.state)
			return if passed then nil else failure
		end)
	running = thread
	local _, failure = coroutine.resume(thread, problem, answer)
	if failure then
		error(failure, 0)
	end
	return coroutine.status(thread) == "dead"
end
