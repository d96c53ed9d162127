--!strict
-- Makes the functions that conversations use for `when` and `call`, to read and write the journal.

local quests = require("./quests")

local function cue<T...>(act: (string) -> T...): (string) -> () -> T...
	return function(id)
		assert(quests.ENTRIES[id], `the journal has no entry "{id}"`)
		return function()
			return act(id)
		end
	end
end

return {
	open = cue(quests.open),
	finish = cue(quests.finish),
	is_open = cue(quests.is_open),
	is_finished = cue(journal.is_finished),
}
