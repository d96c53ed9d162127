--!strict
-- Translation, the journal and triggers. Text is kept as the game wrote it, and translated as it is shown.

type Table = { [any]: any }
type Entry = { id: string, title: string, text: string, values: Table?, finished: boolean, tick: number }
type Trigger =
	{ enter: string?, leave: string?, tag: string?, once: boolean?, inside: { [Entity]: boolean? } }
type Kept = { language: string?, journal: { Entry }, triggers: { [Entity]: Trigger? } }

local native: Table, prelude: Table = ...
local kept: Kept, sequel = native.runtime, prelude.sequel

-- What fits on a page.
local SHOWN_ENTRIES = 7

local function translate(text: string, values: Table?): string
	local own, problem = text, nil
	if kept.language then
		own, problem = native.translated(tostring(text), kept.language)
	end
	if problem then
		error(problem, 0)
	end
	return (
		string.gsub(own, "{([%w_]+)}", function(name: string): any
			return values and values[name] ~= nil and tostring(values[name])
		end)
	)
end

prelude.translate = translate
sequel("language.translate", translate)

function prelude.styled(usual: Table, look: Table?): any
	for key, value in look or {} :: Table do
		usual[key] = value
	end
	return usual
end

-- The journal -------------------------------------------------------------------------------------

local function entry_of(id: string): Entry?
	for _, entry in kept.journal do
		if entry.id == id then
			return entry
		end
	end
	return nil
end

local function note_change(entry: Entry)
	entry.tick = time.tick
	events.emit("journal_changed", entry.id)
end

sequel("journal.write", function(options: Table)
	local known = entry_of(options.id)
	local entry: Entry = known or { id = options.id, title = "", text = "", finished = false, tick = 0 }
	if not known then
		table.insert(kept.journal, entry)
	end
	entry.title, entry.text = options.title or entry.title, options.text or entry.text
	entry.values = if options.values then table.clone(options.values) else entry.values
	note_change(entry)
end)

sequel("journal.finish", function(id: string)
	local entry = entry_of(id)
	if not entry then
		local ids = {}
		for _, own in kept.journal do
			ids[own.id] = true
		end
		error(`journal.finish: no entry \`{id}\` has been written{prelude.suggestion(id, ids)}`, 0)
	elseif not entry.finished then
		entry.finished = true
		note_change(entry)
	end
end)

sequel("journal.has", function(id: string): boolean
	return entry_of(id) ~= nil
end)

sequel("journal.is_finished", function(id: string): boolean
	local entry = entry_of(id)
	return entry ~= nil and entry.finished
end)

local function entries(): { JournalEntry }
	local all = {}
	for index, entry in kept.journal do
		all[index] = {
			id = entry.id,
			title = translate(entry.title, entry.values),
			text = translate(entry.text, entry.values),
			finished = entry.finished,
			tick = entry.tick,
		}
	end
	return all
end

sequel("journal.entries", entries)

sequel("journal.show", function(look: Table?)
	local all, room = entries(), SHOWN_ENTRIES
	ui.panel(prelude.styled({ anchor = "center", width = 560, gap = 14, padding = 22 }, look), function()
		ui.label(translate("Journal"), { text_size = 28 })
		for _, is_finished in { false, true } do
			for index = #all, 1, -1 do
				local entry = all[index]
				if entry.finished == is_finished and room > 0 then
					room -= 1
					local opacity = if is_finished then 0.5 else 1
					ui.label(entry.title, { text_size = 21, opacity = opacity })
					ui.label(entry.text, { text_size = 16, opacity = 0.85 * opacity })
				end
			end
		end
	end)
end)

-- Triggers ----------------------------------------------------------------------------------------

function prelude.add_trigger(entity: Entity, options: Table)
	kept.triggers[entity] =
		{ enter = options.enter, leave = options.leave, tag = options.tag, once = options.once, inside = {} }
end

local function cross(own: Entity, other: Entity?, is_entering: boolean)
	local trigger = kept.triggers[own]
	if not (trigger and other and own.exists) then
		return
	elseif is_entering then
		local is_noticed = other.exists
			and if trigger.tag
				then other:has_tag(trigger.tag)
				else native.is_character(other) or native.is_walker(other)
		if not is_noticed then
			return
		end
	elseif not trigger.inside[other] then
		return
	end
	trigger.inside[other] = is_entering or nil
	local names: Table, key = trigger, if is_entering then "enter" else "leave"
	if names[key] then
		events.emit(names[key], { trigger = own, entity = other })
		names[key] = if trigger.once then nil else names[key]
	end
end

function prelude.fire_triggers()
	local has_any = false
	for entity, trigger in kept.triggers do
		kept.triggers[entity], has_any = if entity.exists then trigger else nil, true
	end
	for _, contact in if has_any then native.contacts(kept.triggers) else {} do
		cross(contact.entity, contact.other, contact.impulse ~= nil)
		if contact.other then
			cross(contact.other, contact.entity, contact.impulse ~= nil)
		end
	end
end
