--!strict
-- What keeps the puzzles fair.

local bot = require("./support/bot")
local site = require("world/site")
local types = require("types")

type State = types.State

local function wake()
	bot.press("begin")
	bot.converse { "Where am I?" }
	bot.step(80)
end

local tests = {}

function tests.no_room_can_be_left_by_its_way_on_until_its_puzzle_is_done(state: State)
	for _, name in { "hollow", "granary", "bedroom", "pond", "garden" } do
		local room = state.sites[name]
		local from, to =
			site.by_exit(room, 0, 0, -4), site.by_exit(room, 0, if name == "hollow" then 4 else 0, 4)
		assert(not nav.path({ from = from, to = to, height_m = 1.4 }).complete, name)
	end
end

function tests.a_block_that_is_carried_off_can_be_put_back(state: State)
	wake()
	local room = state.sites.hollow
	state.hero.position = site.by_exit(room, -4, 0, -8)
	bot.face(state, site.by_exit(room, -4, 0, 0))
	bot.use(state, "Lift the sugar")
	test.expect(blocks.get(site.by_exit(room, -4, 0, -7)), "air")
	bot.press("tidy")
	test.expect(blocks.get(site.by_exit(room, -4, 0, -7)), "sugar")
	assert(not state.carried)
end

function tests.what_the_journal_has_is_shown_in_french_too()
	wake()
	test.expect(journal.entries()[1].title, "Why am I small?")
	bot.press("language")
	assert(journal.entries()[1].title:find("Pourquoi") ~= nil)
end

return tests
