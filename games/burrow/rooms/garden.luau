--!strict
-- Three sockets in a triangle, and a bud on each of its sides. A bud opens when the crystals at the ends of
-- its side mix to its own colour. The moth, once fed, takes down her silk.

local decor = require("../world/decor")
local loose = require("../world/loose")
local mood = require("../world/mood")
local quests = require("../story/quests")
local shots = require("../story/shots")
local site = require("../world/site")
local types = require("../types")

type State = types.State

-- To the right, and ahead.
local SOCKETS = { { -6, -4 }, { 6, -4 }, { 0, 6 } }
local BUDS = {
	{
		color = "#ffe040",
		wants = { "red_crystal", "green_crystal" },
		ends = { 1, 3 },
		prompt = "Look at the yellow bud",
	},
	{
		color = "#40f0f0",
		wants = { "green_crystal", "blue_crystal" },
		ends = { 1, 2 },
		prompt = "Look at the cyan bud",
	},
	{
		color = "#ff50e0",
		wants = { "red_crystal", "blue_crystal" },
		ends = { 2, 3 },
		prompt = "Look at the magenta bud",
	},
}

local garden = { on = {} }

function garden.socket(room: types.Site, number: number): Position
	return site.at(room, SOCKETS[number][1], 0, SOCKETS[number][2])
end

local function plant_bud(room: types.Site, number: number)
	local bud = BUDS[number]
	local from, to = garden.socket(room, bud.ends[1]), garden.socket(room, bud.ends[2])
	for share = 0, 1, 1 / 32 do
		blocks.set(from:lerp(to, share) - vector.create(0, 1, 0), "china")
	end
	local flower = world.spawn {
		at = from:lerp(to, 0.5),
		model = "assets/models/flower.glb",
		color = bud.color,
		material = { glow = 0.12 },
		solid = false,
		tags = { "bud", "talker" },
		data = { number = number, is_open = false, talk = "talks/bud", prompt = bud.prompt, earshot_m = 2.5 },
	}
	animation.play(flower, { clip = "shut" })
end

function garden.start(state: State, room: types.Site)
	decor.pave(room)
	site.fill_round(site.at(room, 0, -1, 0), 9, 1, "paving")
	for number in BUDS do
		plant_bud(room, number)
	end
	for number in SOCKETS do
		blocks.set(garden.socket(room, number) - vector.create(0, 1, 0), "socket")
		world.spawn { at = garden.socket(room, number), tags = "socket" }
	end
	-- One is in a socket already, though not the right one, to show what they are for.
	loose.add(state, room, "blue_crystal", garden.socket(room, 1))
	loose.add(state, room, "red_crystal", site.at(room, 9, 0, -10))
	loose.add(state, room, "green_crystal", site.at(room, -11, 0, 8))
	decor.stud(room, "foliage", 22, 3)
	decor.hang(room, { silk = 0.015, threads = 0.04 })
	decor.overgrow(room, 1, { fern = 0.14, grass = 0.2, rose_sprouts = 0.03, teal_sprouts = 0.02 })
	site.fill_exit(room, "silk", "air")

	local stops =
		{ site.at(room, 7, 7, 4), site.at(room, 4, 8, -6), site.at(room, -6, 7, -4), site.at(room, -4, 8, 6) }
	state.cast.moth = world.spawn {
		name = "moth",
		at = stops[1],
		model = "assets/models/moth.glb",
		scale = 0.85,
		solid = false,
		tags = "talker",
		behaviour = { "insects/flutter", "insects/gait" },
		data = {
			talk = "talks/moth",
			prompt = "Talk to the moth",
			earshot_m = 9,
			face = vector.create(0, 0.5, -0.8),
			voice = 1.4,
			stride_speed = 4,
			stops = stops,
			perch = site.by_exit(room, 0, 4, -6),
		},
		children = { { at = position(0, 1, -3), light = { color = "#e8e0ff", lumens = 1500, range_m = 10 } } },
	}
end

local function is_lit(room: types.Site, number: number): boolean
	local bud = BUDS[number]
	for _, socket in bud.ends do
		if not table.find(bud.wants, blocks.get(garden.socket(room, socket))) then
			return false
		end
	end
	return true
end

function garden.on.blocks_moved(state: State, room_name: string)
	if room_name ~= "garden" then
		return
	end
	local room, open = state.sites.garden, 0
	for _, flower in world.find { tag = "bud" } do
		local is_open = is_lit(room, flower.data.number)
		if is_open and not flower.data.is_open then
			mood.sparkle(flower.position + vector.create(0, 2, 0), flower.color, 60)
			sound.play { file = "assets/sounds/chime.wav", pitch = 0.75 + flower.data.number / 4 }
		end
		flower.data.is_open = is_open
		animation.play(flower, { clip = if is_open then "open" else "shut", fade_s = 1.2 })
		open += if is_open then 1 else 0
	end
	if open == #BUDS then
		quests.finish("flowers")
		loose.settle(state, room)
		site.fill_exit(room, "air", "silk")
		shots.reveal(site.at(room, 0, 2, 2), site.at(room, 0, 6, -15) - room.origin, 150)
	end
end

return garden
