--!strict
-- Sequences. A timer is one that waits and calls, and a tween is one of a single step. Each is plain
-- data that names its functions, so it goes on after a save and takes up new code after a reload.

type Table = { [any]: any }

type Task = {
	id: number,
	steps: { Table },
	entity: Entity?,
	scene: string?,
	loops: boolean?,
	unpaused: boolean?,
	-- The step that it is on, the ticks that it has spent there, and what that step began with.
	at: number,
	spent: number,
	first_tick: number?,
	begun: any,
	is_over: boolean?,
}

type Kept = {
	tasks: { Task },
	last_task: number?,
	-- In ticks of the world's own time.
	clock: number?,
	cooldowns: { [string]: { [any]: number? }? },
}

local native: Table, prelude: Table = ...
local kept: Kept, state: Table = native.runtime, native.state
local in_order, sequel = prelude.in_order, prelude.sequel

-- Sums of fractions of a tick may fall just short of a whole one.
local SLACK = 1e-9

local function suggestion(name: any, fields: any): string
	local names = {}
	for key in in_order(if type(fields) == "table" then fields else {}) do
		table.insert(names, tostring(key))
	end
	local nearest = native.nearest_name(tostring(name), names)
	return if nearest and nearest ~= name then `; did you mean \`{nearest}\`?` else ""
end

prelude.suggestion = suggestion

local function function_named(name: string, place: string?): any
	local module, field = string.match(name, "^(.+)%.([^.]+)$")
	local fields = module and prelude.use_module(module, place)
	local found = fields and fields[field]
	if type(found) ~= "function" then
		error(
			`{place or ""}\`{name}\` is not a function of a module, such as "door.open"{suggestion(
				field,
				fields
			)}`,
			0
		)
	end
	return found
end

-- `place` is the call and the field that gave it.
local function name_of(callback: any, place: string?): string?
	if type(callback) ~= "function" then
		return if callback and function_named(callback, place) then callback else nil
	end
	-- Looking only where it was written gives the same answer whichever other modules are loaded.
	local path = debug.info(callback, "s")
	local module = prelude.modules[path] and prelude.modules[path][1]
	for key, value in in_order(if type(module) == "table" then module else {}) do
		if value == callback and type(key) == "string" then
			return name_of(`{string.gsub(path, "%.luau$", "")}.{key}`)
		end
	end
	error(
		`{place}this function cannot be saved, since its module does not return it; make it a field of that table, and pass it values by \`with\``,
		0
	)
end

local EASES: { [string]: (number) -> number } = {
	linear = function(t)
		return t
	end,
	smooth = function(t)
		return t * t * (3 - 2 * t)
	end,
	["in"] = function(t)
		return t * t * t
	end,
	out = function(t)
		return 1 - (1 - t) ^ 3
	end,
	overshoot = function(t)
		return 1 + 2.7 * (t - 1) ^ 3 + 1.7 * (t - 1) ^ 2
	end,
}

local function between(from: any, to: any, share: number): any
	if share == 1 then
		return to
	elseif type(to) == "userdata" then
		return from:lerp(to, share)
	elseif type(to) ~= "string" then
		return from + (to - from) * share
	end
	local color = "#"
	for first = 2, #to - 1, 2 do
		local own, other =
			tonumber(from:sub(first, first + 1), 16) or 255, tonumber(to:sub(first, first + 1), 16) or 0
		color ..= string.format("%02x", math.clamp(math.round(own + (other - own) * share), 0, 255))
	end
	return color
end

local function starting_values(target: any, to: Table, place: string?): Table
	local from = {}
	for key, goal in in_order(to) do
		from[key] = target[key]
		if type(from[key]) == "vector" and type(goal) == "number" then
			to[key] = vector.one * goal
		elseif typeof(from[key]) ~= typeof(goal) or type(goal) == "boolean" or type(goal) == "table" then
			error(
				`{place or ""}\`{key}\` cannot go from {typeof(from[key])} to {typeof(goal)}; tween numbers, vectors, positions, rotations or colours{suggestion(
					key,
					target
				)}`,
				0
			)
		end
	end
	return from
end

local function is_gone(target: any): boolean
	return prelude.kind_of(target) == "entity" and not target.exists
end

-- Each returns whether its step is done. A step that takes time is first run with none spent.
local function tween(task: Task, step: Table): boolean
	if is_gone(step.tween) then
		return true
	end
	task.begun = task.begun or starting_values(step.tween, step.to)
	local share = if task.spent + SLACK >= step.ticks then 1 else task.spent / step.ticks
	local eased = if share == 1 then 1 else EASES[step.ease or "smooth"](share)
	for key, goal in in_order(step.to) do
		if step.tween[key] ~= nil then
			step.tween[key] = between(task.begun[key], goal, eased)
		end
	end
	if share == 1 and step.returns then
		step.to = task.begun
	end
	return share == 1
end

local function move(task: Task, step: Table, rate: number): boolean
	local entity: Entity = step.move
	if not entity.exists then
		return true
	end
	local is_flat = native.is_walker(entity)
	if not is_flat and not native.is_character(entity) then
		task.begun = task.begun or entity.position
		local ticks = step.ticks or task.begun:distance(step.to) / step.speed * 60
		local share = if task.spent + SLACK >= ticks then 1 else task.spent / ticks
		entity.position =
			between(task.begun, step.to, if share == 1 then 1 else EASES[step.ease or "linear"](share))
		return share == 1
	end
	local way: any = (step.to - entity.position)
		* vector.create(1, if is_flat and native.is_top_down(entity) then 1 else 0, 1)
	local distance_m = vector.magnitude(way)
	task.begun = task.begun or step.speed or distance_m / math.max(step.ticks, 1) * 60
	if distance_m < 0.05 or (step.ticks and task.spent >= 2 * step.ticks) then
		return true
	end
	-- Slowing as it arrives lets one with little acceleration stop there.
	entity:walk(way / distance_m * math.min(task.begun, distance_m * 12 / math.max(rate, 1)))
	if not is_flat then
		entity.rotation = rotation { yaw_deg = math.deg(math.atan2(-way.x, -way.z)) }
	end
	return false
end

local function advance(task: Task, step: Table, rate: number): boolean
	if step.wait_ticks then
		return task.spent + SLACK >= step.wait_ticks
	elseif step.wait_until then
		return not not function_named(step.wait_until)(
			state,
			if step.with == nil then task.entity else step.with
		)
	elseif step.call then
		function_named(step.call)(state, if step.with == nil then task.entity else step.with)
	elseif step.emit then
		events.emit(step.emit, if step.with == nil then task.entity else step.with)
	elseif step.tween then
		return tween(task, step)
	elseif step.move then
		return move(task, step, rate)
	elseif step.camera then
		if not task.begun and not is_gone(step.camera.look_at) then
			task.begun = time.tick
			camera.move(step.camera)
		end
		return time.tick - (task.begun or 0) >= step.camera.ticks
	elseif step.animate.exists then
		if not task.begun then
			task.begun = true
			animation.play(
				step.animate,
				{ clip = step.clip, loops = step.loops or false, restart = not step.loops }
			)
		end
		return step.loops
			or not animation.time_s(step.animate, step.clip)
			or animation.is_finished(step.animate, step.clip)
	end
	return true
end

local function run(task: Task, rate: number)
	task.spent += rate
	local has_looped = false
	while not task.is_over and not is_gone(task.entity) do
		local step = task.steps[task.at]
		if step and not advance(task, step, rate) then
			return
		end
		-- What a wait ran over by counts toward the next, so that slow motion keeps a steady beat.
		local over = if step and step.wait_ticks then math.max(task.spent - step.wait_ticks, 0) else 0
		task.at, task.spent, task.begun = task.at + 1, if over < 1 then over else 0, nil
		if task.at > #task.steps then
			task.at, task.is_over = 1, task.is_over or not task.loops
			-- A loop with nothing to wait for goes round once in a tick.
			if
				has_looped
				or not (
					task.steps[1] and (task.steps[1].wait_ticks or task.steps[1].tween or task.steps[1].move)
				)
			then
				return
			end
			has_looped = true
		end
	end
	task.is_over = true
end

function prelude.step_tasks(rate: number)
	kept.clock = (kept.clock or 0) + rate
	local tasks, count = kept.tasks, 0
	for index = 1, #tasks do
		local task = tasks[index]
		if rate > 0 or task.unpaused then
			prelude.act_for(task.scene)
			-- No time has passed for one that began in this tick.
			local passed = if task.first_tick == time.tick then 0 elseif task.unpaused then 1 else rate
			task.first_tick = nil
			if native.runtime.has_spaces then
				native.enter_space(task.entity)
			end
			run(task, passed)
		end
	end
	native.enter_space(nil)
	prelude.act_for(nil)
	for index = 1, #tasks do
		local task = tasks[index]
		tasks[index] = nil
		if not task.is_over then
			count += 1
			tasks[count] = task
		end
	end
	for name, ends: any in kept.cooldowns do
		for who, tick in ends do
			ends[who] = if tick > (kept.clock or 0) + SLACK then tick else nil
		end
		kept.cooldowns[name] = if native.least_key(ends) ~= nil then ends else nil
	end
end

local function begin(title: string, given: { Table }, options: Table, loops: boolean?): number
	local steps = {}
	for index, original in given do
		local step = table.clone(original)
		step.call, step.wait_until =
			name_of(step.call, `{title}: \`call\`: `), name_of(step.wait_until, `{title}: \`wait_until\`: `)
		if step.tween then
			step.to = table.clone(step.to)
			starting_values(step.tween, step.to, `{title}: \`to\`: `)
		elseif step.animate and not animation.clips(step.animate)[step.clip] then
			animation.play(step.animate, { clip = step.clip })
		end
		steps[index] = step
	end
	local id, scene = (kept.last_task or 0) + 1, prelude.acting.scene
	kept.last_task = id
	table.insert(kept.tasks, {
		id = id,
		steps = steps,
		entity = options.entity,
		scene = if options.entity then native.runtime.owners[options.entity] else scene,
		loops = loops,
		unpaused = options.unpaused,
		at = 1,
		spent = 0,
		first_tick = time.tick,
	})
	return id
end

local function find(id: number): Task?
	for _, task in kept.tasks do
		if task.id == id and not task.is_over and not is_gone(task.entity) then
			return task
		end
	end
	return nil
end

-- One that is tied to an entity lasts as long as that does.
function prelude.cancel_tasks_of(scene: string)
	for _, task in kept.tasks do
		task.is_over = task.is_over or (task.scene == scene and not task.entity) or nil
	end
end

function prelude.check_tasks()
	for _, task in kept.tasks do
		-- A client has no steps.
		for index, step in (task.steps or {}) :: { Table } do
			if not task.is_over and (task.loops or index >= task.at) then
				name_of(step.call or step.wait_until)
			end
		end
	end
end

sequel("sequence.start", function(steps: { Table }, options: Table?)
	return begin("sequence.start", steps, options or {}, options and options.loops)
end)
sequel("tween.start", function(options: Table)
	local step = {
		tween = options.target,
		to = options.to,
		ticks = options.ticks,
		ease = options.ease,
		returns = options.loops,
	}
	local entity = if prelude.kind_of(options.target) == "entity" then options.target else nil
	return begin("tween.start", { step }, { entity = entity, unpaused = options.unpaused }, options.loops)
end)
for _, name in { "after", "every" } do
	sequel(`timer.{name}`, function(options: Table)
		return begin(
			`timer.{name}`,
			{ { wait_ticks = options.ticks }, { call = options.call, with = options.with } },
			options,
			name == "every"
		)
	end)
end
sequel("timer.cancel", function(id: number?)
	local task = id and find(id)
	if task then
		task.is_over = true
	end
end)
sequel("timer.is_running", function(id: number?)
	return id ~= nil and find(id) ~= nil
end)

local function cooldown_left(name: string, entity: Entity?): number
	local ends = kept.cooldowns[name]
	return math.max((ends and ends[entity or true] or 0) - (kept.clock or 0), 0)
end
sequel("timer.cooldown_left_ticks", cooldown_left)
sequel("timer.cooldown", function(options: Table)
	if cooldown_left(options.name, options.entity) > SLACK then
		return false
	end
	local ends = kept.cooldowns[options.name] or {}
	kept.cooldowns[options.name] = ends
	ends[options.entity or true] = (kept.clock or 0) + options.ticks
	return true
end)
