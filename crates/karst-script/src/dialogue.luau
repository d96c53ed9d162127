--!strict
-- Runs conversations. The one that is under way names its module, its node and its step, so it goes on after a save, and
-- takes up new text after a reload.

type Table = { [any]: any }
type Talk = {
	module: string,
	node: string,
	step: number,
	with: any,
	values: Table?,
	-- For the line that is shown: when it began, and the numbers of the choices that were open.
	since: number?,
	open: { number },
}
type Kept = { talk: Talk?, visits: { [string]: number? } }

local native: Table, prelude: Table = ...
local kept: Kept, state: Table, sequel = native.runtime, native.state, prelude.sequel

local ACTION = "dialogue"
-- More steps than this without a line is a circle of jumps.
local MOST_SILENT_STEPS = 10_000
local SHARED = { text = "string", when = "function", call = "function", emit = "string", jump = "string" }
local STEP = prelude.styled({ speaker = "string", choices = "table" }, SHARED)
local CHOICE = prelude.styled({ once = "boolean" }, SHARED)

local function check(part: any, fields: Table, nodes: Table, place: string)
	if type(part) ~= "table" then
		error(`{place} is not a table; write it like \`\{ text = "Hello." }\``, 0)
	end
	for key, value in prelude.in_order(part) do
		if not fields[key] then
			error(`{place}: unknown field \`{key}\`{prelude.suggestion(key, fields)}`, 0)
		elseif type(value) ~= fields[key] then
			error(`{place}: \`{key}\` should be a {fields[key]}`, 0)
		end
	end
	if part.jump and not nodes[part.jump] then
		error(`{place}: there is no node \`{part.jump}\` to jump to{prelude.suggestion(part.jump, nodes)}`, 0)
	elseif not part.text and (part.choices or fields == CHOICE) then
		error(`{place} has no \`text\``, 0)
	end
	for number, choice in prelude.in_order(part.choices or {}) do
		check(choice, CHOICE, nodes, `{place}, choice {number}`)
	end
end

local checked: { [string]: Table } = {}

local function nodes_of(module: string): Table
	if not checked[module] then
		local nodes = prelude.module_named(module, "dialogue.start: ")
		for name, steps in prelude.in_order(nodes) do
			if type(steps) ~= "table" or (#steps == 0 and next(steps) ~= nil) then
				error(
					`{module}: the node \`{name}\` is not a list of steps; put them in braces of their own`,
					0
				)
			end
			for number, step in ipairs(steps) do
				check(step, STEP, nodes, `{module}: the node \`{name}\`, step {number}`)
			end
		end
		checked[module] = nodes
	end
	return checked[module]
end

-- `nil` past the end of its node, or if an edit has taken that away.
local function step_of(talk: Talk): Table?
	return (nodes_of(talk.module)[talk.node] or {})[talk.step]
end

local function key_of(module: string, node: string, choice: string?): string
	return `{string.gsub(module, "%.luau$", "")}\n{node}\n{choice or ""}`
end

local function count(key: string)
	kept.visits[key] = (kept.visits[key] or 0) + 1
end

local function go_on(talk: Talk, jump: string?)
	talk.node, talk.step, talk.since = jump or talk.node, if jump then 1 else talk.step + 1, nil
	if jump then
		count(key_of(talk.module, jump))
	end
end

local function act(talk: Talk, part: Table)
	if part.call then
		part.call(state, talk.with)
	end
	if part.emit then
		events.emit(part.emit, talk.with)
	end
end

local function stop()
	local talk = kept.talk
	if talk then
		kept.talk = nil
		events.emit("dialogue_ended", talk.module)
	end
end

local function open_choices(talk: Talk, step: Table): { number }
	local open = {}
	for number, choice in ipairs(step.choices or {}) do
		local is_spent = choice.once and kept.visits[key_of(talk.module, talk.node, choice.text)]
		if not is_spent and (not choice.when or choice.when(state, talk.with)) then
			table.insert(open, number)
		end
	end
	return open
end

-- Up to its next line. A function may stop it, or start another.
local function run(talk: Talk)
	for _ = 0, MOST_SILENT_STEPS do
		if kept.talk ~= talk then
			return
		end
		local step = step_of(talk)
		if not step then
			return stop()
		elseif step.when and not step.when(state, talk.with) then
			go_on(talk)
			continue
		end
		act(talk, step)
		if step.text then
			talk.since, talk.open = time.tick, open_choices(talk, step)
			return
		end
		go_on(talk, step.jump)
	end
	error(`{talk.module}: the node \`{talk.node}\` goes round without a word; give a jump a \`when\``, 0)
end

-- The step that is shown, and its open choices.
local function shown(): (Talk?, Table, { Table })
	local talk, choices = kept.talk, {}
	local step = if talk and talk.since then step_of(talk) else nil
	if not (talk and step and step.text) then
		return nil, {}, choices
	end
	for _, number in talk.open do
		choices[#choices + 1] = step.choices and step.choices[number]
	end
	return talk, step, choices
end

local function advance(number: number?)
	local talk, step, choices = shown()
	local choice = choices[number or 0]
	if not talk then
		return
	elseif #choices > 0 and not choice then
		error(`dialogue.advance: the line has {#choices} choices; give the number of one`, 0)
	end
	if choice and choice.once then
		count(key_of(talk.module, talk.node, choice.text))
	end
	talk.since = nil
	act(talk, choice or {})
	go_on(talk, choice and choice.jump or step.jump)
	run(talk)
end

function prelude.hear_answer()
	local waiting = kept.talk
	if waiting then
		local talk, _, choices = shown()
		local answer: any = input.sent(ACTION)
		if not talk then
			run(waiting)
		elseif answer and (#choices == 0 or choices[answer]) and talk.since ~= time.tick then
			advance(answer)
		end
	end
end

local function line(): DialogueLine?
	local talk, step, choices = shown()
	if not talk then
		return nil
	end
	local texts = {}
	for number, choice in choices do
		texts[number] = prelude.translate(choice.text, talk.values)
	end
	return {
		speaker = step.speaker and prelude.translate(step.speaker, talk.values),
		text = prelude.translate(step.text, talk.values),
		choices = texts,
		ticks = time.tick - (talk.since or 0),
		with = talk.with,
	}
end

sequel("dialogue.start", function(options: Table)
	local nodes, node = nodes_of(options.module), options.node or "start"
	if not nodes[node] then
		error(`dialogue.start: {options.module} has no node \`{node}\`{prelude.suggestion(node, nodes)}`, 0)
	end
	stop()
	local talk: Talk = {
		module = options.module,
		node = node,
		step = 0,
		with = options.with,
		values = options.values,
		open = {},
	}
	kept.talk = talk
	go_on(talk, node)
	run(talk)
end)

sequel("dialogue.line", line)
sequel("dialogue.advance", advance)
sequel("dialogue.stop", stop)

sequel("dialogue.visits", function(module: string, node: string?): number
	return kept.visits[key_of(module, node or "start")] or 0
end)

sequel("dialogue.show", function(look: Table?)
	local own = line()
	if not own then
		return
	end
	local usual = {
		anchor = "bottom",
		offset = vector.create(0, -28),
		width = math.clamp(ui.size().x - 40, 0, 720),
		gap = 8,
		padding = 18,
	}
	ui.panel(prelude.styled(usual, look), function()
		if own.speaker then
			ui.label(own.speaker, { text_size = 17, opacity = 0.7 })
		end
		ui.label(own.text, { text_size = 21 })
		local answers: { string } = if #own.choices > 0
			then own.choices
			else { prelude.translate("Continue") }
		for number, text in answers do
			ui.button {
				text = text,
				action = ACTION,
				value = number,
				focus = number == 1,
				style = { width = "100%" },
			}
		end
	end)
end)
