--!strict
-- A pill bug sleeps in the doorway, because someone has put lanterns round his bed. One is on a stump, and
-- can be reached only by standing on another.

local decor = require("../world/decor")
local loose = require("../world/loose")
local quests = require("../story/quests")
local shots = require("../story/shots")
local site = require("../world/site")
local stamps = require("../world/stamps")
local types = require("../types")

type State = types.State

-- The bed is dark with no lantern this near, and he wakes with one this near.
local DARK_M, DAZZLE_M = 9, 8

local bedroom = { on = {} }

local function bed(room: types.Site): Position
	return site.at(room, -7, 0, -7)
end

function bedroom.start(state: State, room: types.Site)
	decor.stud(room, "vein", 9, 2)
	decor.hang(room, { threads = 0.03, rootlets = 0.04 })
	site.fill_round(bed(room) - vector.create(0, 1, 0), 4, 1, "seeds")
	decor.pave(room)
	stamps.put("great_toadstool", site.at(room, -11, -3, -9))
	stamps.put("toadstool", site.at(room, 10, -1, 8), "rose")
	stamps.put("toadstool", site.at(room, 10, -2, -9), "teal")
	blocks.fill { from = site.at(room, -3, 0, -10), to = site.at(room, -3, 2, -10), block = "bark" }
	loose.add(state, room, "lantern", site.at(room, -3, 3, -10))
	loose.add(state, room, "lantern", site.at(room, -4, 0, -4))
	loose.add(state, room, "lantern", site.at(room, -10, 0, -3))
	decor.overgrow(room, 0.75, { fern = 0.08, grass = 0.12, rose_sprouts = 0.02 })

	local doorway = site.by_exit(room, 0, 0, -1)
	local nod = world.spawn {
		name = "nod",
		at = doorway,
		rotation = rotation { toward = -room.ahead },
		model = "assets/models/pill_bug.glb",
		solid = false,
		tags = "talker",
		behaviour = "insects/gait",
		data = {
			talk = "talks/nod",
			prompt = "Talk to the pill bug",
			earshot_m = 7,
			face = vector.create(0, 1.6, -2.4),
			voice = 0.6,
			stride_speed = 2.4,
			resting = "sleep",
			turns_to_talk = false,
		},
	}
	-- A ball leaves corners that the hero could squeeze through.
	nod.data.bulk = world.spawn {
		at = doorway + vector.create(0, 3, 0),
		collider = "box",
		size_m = vector.create(5, 6, 5),
	}
	sound.play { file = "assets/sounds/snore.wav", entity = nod, loops = true, range_m = 45 }
	state.cast.nod = nod
end

function bedroom.lanterns_near(state: State, at: Position, within_m: number): number
	local count = 0
	for _, block in state.loose do
		local place = if loose.is_carried(state, block) then state.hero.position else block.at
		count += if block.kind == "lantern" and place:distance(at) < within_m then 1 else 0
	end
	return count
end

function bedroom.is_bed_dark(state: State): boolean
	return bedroom.lanterns_near(state, bed(state.sites.bedroom), DARK_M) == 0
end

function bedroom.on.blocks_moved(state: State, room_name: string)
	local room, nod = state.sites.bedroom, state.cast.nod
	if room_name ~= "bedroom" or state.carried or journal.is_finished("bed") then
		return
	end
	if bedroom.is_bed_dark(state) and bedroom.lanterns_near(state, nod.position, DAZZLE_M) > 0 then
		quests.finish("bed")
		loose.settle(state, room)
		nod.data.resting = "idle"
		nod.data.bulk:despawn()
		shots.reveal(nod.position + vector.create(0, 2, 0), site.by_exit(room, 6, 4, -14) - nod.position, 170)
		timer.after { ticks = 130, call = bedroom.go_to_bed, entity = nod }
	end
end

function bedroom.go_to_bed(state: State, nod: Entity)
	nod.data.resting = "sleep"
	nav.go(nod, { to = bed(state.sites.bedroom), speed = 2.4, radius_m = 1.4, within_m = 1 })
end

return bedroom
