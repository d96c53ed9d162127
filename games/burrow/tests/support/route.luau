--!strict
-- A whole game for the bot, from the title to the morning. `record.luau` turns it into `tests/win.txt`.

local actions = require("hero/actions")
local bot = require("./bot")
local garden = require("rooms/garden")
local site = require("world/site")
local types = require("types")

type State = types.State

local function lift(state: State, from: Position, block: Position)
	bot.go(state, from)
	bot.face(state, block)
	bot.use(state, "Lift")
end

local function put(state: State, from: Position, toward: Position)
	bot.go(state, from)
	bot.face(state, toward)
	bot.use(state, "Put")
end

local function homes(state: State, kind: string): { Position }
	local places = {}
	for _, block in state.loose do
		if block.kind == kind then
			table.insert(places, block.home)
		end
	end
	return places
end

local function hollow(state: State)
	local room = state.sites.hollow
	bot.go(state, state.cast.teacup.position + vector.create(0, 0, -8))
	bot.talk(state, "tower", {})
	-- One beside the others is a step to them. The last goes underfoot.
	local sugar = homes(state, "sugar")
	for index, right in { 0, 0, 1, 0 } do
		lift(state, sugar[index] - room.ahead, sugar[index])
		bot.go(state, site.by_exit(room, 2, 0, -1))
		bot.walk(state, site.by_exit(room, right, 0, -1), 0.15)
		bot.face(state, site.by_exit(room, right, 0, 5))
		bot.use(state, "Put")
	end
	bot.walk(state, site.by_exit(room, 0, 4, 5), 1)
end

local function granary(state: State)
	local room = state.sites.granary
	bot.go(state, room.origin)
	bot.wait(function()
		return actions.offer(state)
	end)
	bot.talk(state, "ant", { "Do you know who I am?", "Is the Queen angry?", "I'll let you get on." })
	bot.go(state, site.by_exit(room, 0, 0, -8))
	bot.talk(state, "guard", { "I'm the Yellow Giant." })
end

local function bedroom(state: State)
	local room = state.sites.bedroom
	bot.go(state, site.by_exit(room, 0, 0, -7))
	bot.talk(state, "pill bug", { "Stones don't snore." })
	local high, near, far = table.unpack(homes(state, "lantern"))
	local step = site.at(room, -3, 0, -9)
	lift(state, near + room.ahead, near)
	put(state, step, high)
	bot.step(20)
	bot.use(state, "Lift")
	put(state, site.by_exit(room, 3, 0, -7), site.by_exit(room, 3, 0, 0))
	lift(state, step + room.ahead, step)
	put(state, site.by_exit(room, -4, 0, -7), site.by_exit(room, -4, 0, 0))
	lift(state, far + room.ahead, far)
	put(state, site.by_exit(room, 5, 0, -8), site.by_exit(room, 5, 0, 0))
	bot.step(330)
end

local function pond(state: State)
	local room = state.sites.pond
	local function at(right: number, ahead: number): Position
		return site.at(room, right, 0, ahead)
	end
	bot.go(state, at(11, -6))
	bot.talk(state, "beetle", { "That may have been my watering can." })
	-- For each gap: where to stand, and where it is.
	local gaps = { { at(11, -5), at(10, -5) }, { at(6, -2), at(6, -1) }, { at(5, 1), at(4, 1) } }
	for index, cork in homes(state, "cork") do
		lift(state, cork - room.ahead, cork)
		put(state, gaps[index][1], gaps[index][2])
	end
	bot.wait(function()
		return blocks.get(site.by_exit(room, 0, 0, 0)) == "air"
	end)
end

local function moth(state: State)
	local room = state.sites.garden
	bot.go(state, site.by_exit(room, 0, 0, -10))
	bot.wait(function()
		return actions.offer(state)
	end)
	bot.talk(state, "moth", { "You did this to me?", "How do they open?" })
	for _, move in
		{ { kind = "blue", socket = 2 }, { kind = "green", socket = 1 }, { kind = "red", socket = 3 } }
	do
		local home, socket = homes(state, `{move.kind}_crystal`)[1], garden.socket(room, move.socket)
		lift(state, home - room.ahead, home)
		put(state, socket - room.ahead * 2, socket)
	end
	bot.step(260)
end

local function side_room(state: State, name: string, prompt: string, choices: { string })
	local room = state.sites[name]
	bot.go(state, room.origin + vector.create(-4, 0, -6))
	bot.talk(state, prompt, choices)
end

return function(state: State)
	bot.press("begin")
	bot.converse { "Why are you so big?" }
	bot.step(80)
	hollow(state)
	granary(state)
	bedroom(state)
	pond(state)
	moth(state)
	side_room(state, "jar", "glass house", { "I'm sorry, Glim." })
	side_room(state, "pencil", "painted log", {})
	bot.go(state, site.at(state.sites.throne, 0, 0, -2))
	bot.talk(state, "Queen", { "It was you in my teacup.", "Yes. Thank you for having me." })
	bot.converse {}
end
