--!strict
-- The journal's entries. Whether each is written or finished is all that the story remembers.

local notice = require("../screens/notice")
local site = require("../world/site")
local types = require("../types")

type State = types.State

local ENTRIES: { [string]: { title: string, text: string } } = {
	why = { title = "Why am I small?", text = "The Queen knows. She is at the end of the burrow." },
	teacup = { title = "The white tower", text = "Glim thinks I should look at it." },
	door = { title = "The high door", text = "It is out of reach. Sugar would make a stair." },
	guard = { title = "Who goes there?", text = "The guard wants my name. What do the workers call me?" },
	giant = { title = "The Yellow Giant", text = "The ants tell tales of a giant in a yellow coat." },
	bed = {
		title = "Too bright to sleep",
		text = "Clear the lanterns from Nod's bed, then wake him with one.",
	},
	pond = { title = "Marooned", text = "Bridge the gaps with corks, so that Bramble can walk ashore." },
	flowers = { title = "Supper for a moth", text = "Each bud opens in light of its own colour." },
	jar = { title = "My jam jar", text = "I kept Glim in it for a night." },
	pencil = { title = "My pencil", text = "Its tip is stained with tea." },
}
-- Each puzzle bars the way out of its room.
local PUZZLES = {
	{ id = "door", room = "hollow" },
	{ id = "guard", room = "granary" },
	{ id = "bed", room = "bedroom" },
	{ id = "pond", room = "pond" },
	{ id = "flowers", room = "garden" },
}

local quests = { ENTRIES = ENTRIES, KEEPSAKES = { "teacup", "jar", "pencil" } }

function quests.open(id: string)
	if not journal.has(id) then
		journal.write { id = id, title = ENTRIES[id].title, text = ENTRIES[id].text }
	end
end

function quests.is_open(id: string): boolean
	return journal.has(id) and not journal.is_finished(id)
end

-- A puzzle may be solved before anyone has asked for it.
function quests.finish(id: string)
	quests.open(id)
	if not journal.is_finished(id) then
		journal.finish(id)
		sound.play { file = "assets/sounds/solved.wav" }
	end
end

-- The newest entry that is not finished.
function quests.current(): JournalEntry?
	local current = nil
	for _, entry in journal.entries() do
		current = if entry.finished then current else entry
	end
	return current
end

function quests.keepsakes_found(): number
	local count = 0
	for _, id in quests.KEEPSAKES do
		count += if journal.is_finished(id) then 1 else 0
	end
	return count
end

-- Where Glim leads.
function quests.goal(state: State): Position
	if quests.is_open("teacup") and not journal.has("door") then
		return state.cast.teacup.position
	end
	for _, puzzle in PUZZLES do
		if not journal.is_finished(puzzle.id) then
			return site.by_exit(state.sites[puzzle.room], 0, 0, -7)
		end
	end
	return state.sites.throne.origin
end

function quests.announce(state: State, id: string)
	if not journal.is_finished(id) then
		sound.play { file = "assets/sounds/chime.wav" }
	elseif state.phase == "playing" then
		notice.say(state, "Written in the journal, and saved.")
		app.save()
	end
end

return quests
