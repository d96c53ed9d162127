--!strict
-- A beetle is marooned on an island, and only he can shift the rockfall. There are three corks, and just one
-- way ashore has as few gaps. Whether it is bridged is for `nav.path` to say.

local decor = require("../world/decor")
local loose = require("../world/loose")
local quests = require("../story/quests")
local shots = require("../story/shots")
local site = require("../world/site")
local stamps = require("../world/stamps")
local types = require("../types")

type State = types.State
type Site = types.Site

-- With the way on at the top: `~` is water, `#` a stone, and `c` a cork on the bank.
local MAP = {
	".........~~~~~~~.........",
	"......~~~~~~#~~~~~~......",
	".....~~~~~~###~~~~~~.....",
	"....~~~~~~~~~~~~~~~~~....",
	"...~~~~~~~~~~~~~~~~~~~...",
	"..~~~~~~~~~##~~~~~~~~~~..",
	".~~~~~~~~~~##~~~~~~~~~~~.",
	".~~~~~~~~~~~~~~~~~~~~~~~.",
	".~~~~~~~~~~~~~~~~~~~~~~~.",
	"~~~~~~~~~~.....~~~~~~~~~~",
	"~~~~~~~~~.......~##~~~~~~",
	"~~###~~##.......~##~~~~~~",
	"~~###~~##.......~##~~~~~~",
	"~~~~~~~~~.......~~~~~~~~~",
	"~~~~~~~~~.......~~###~~~~",
	"~~~~~~~~~~.....~~~###~~~~",
	".~~~~~~~~~~~~~~~~~~##~~~.",
	".~~~~~~~~~~~~~~~~~~###~#.",
	".~~~~~~~~~~###~~~~~###~#.",
	"..~~~~~~~~~###~~~~~~~~~..",
	"...~~~~~~~~###~~~~~~~~...",
	"....~~~~~~~~~~~~~~~~~....",
	".....~~~~~~~~~~~~~~~.....",
	"......~~~~~###~~~~~..c...",
	"....c....~~###~~....c....",
}
local MIDDLE = 13
-- He keeps to the level: the water is deeper than he will step down.
local STRIDE = { radius_m = 0.45, height_m = 2, drop_m = 1 }

local pond = { on = {} }

local function flood(state: State, room: Site)
	for row, line in MAP do
		for column = 1, #line do
			local mark, right, ahead = line:sub(column, column), column - MIDDLE, MIDDLE - row
			local bed, top = site.at(room, right, -3, ahead), site.at(room, right, -1, ahead)
			if mark == "c" then
				loose.add(state, room, "cork", site.at(room, right, 0, ahead))
			elseif mark ~= "." then
				blocks.fill { from = bed, to = top, block = if mark == "~" then "water" else "paving" }
				blocks.set(site.at(room, right, -4, ahead), if math.random() < 0.06 then "vein" else "stone")
			end
		end
	end
end

local function rockfall(room: Site): Position
	return site.by_exit(room, 0, 0, -4)
end

function pond.start(state: State, room: Site)
	site.fill_round(site.at(room, 0, -4, 0), 14, 3, "stone")
	decor.pave(room)
	flood(state, room)
	decor.stud(room, "vein", 16, 2)
	decor.hang(room, { threads = 0.09 })
	for _, side in { -1, 1 } do
		stamps.put("toadstool", site.at(room, 7 * side, -2, 7), "teal")
	end
	decor.overgrow(room, 1, { grass = 0.25, fern = 0.06, teal_sprouts = 0.06 })
	site.fill_exit(room, "rubble", "air")

	state.cast.bramble = world.spawn {
		name = "bramble",
		at = room.origin,
		rotation = rotation { toward = room.doors[1] - room.origin },
		model = "assets/models/beetle.glb",
		solid = false,
		tags = "talker",
		behaviour = "insects/gait",
		data = {
			talk = "talks/bramble",
			prompt = "Call to the beetle",
			earshot_m = 15,
			face = vector.create(0, 2, -2.4),
			voice = 0.5,
			stride_speed = 2.4,
		},
	}
	world.spawn { at = site.at(room, 0, 9, 0), light = { color = "#c0e8ff", lumens = 9000, range_m = 18 } }
end

function pond.on.blocks_moved(state: State, room_name: string)
	local room, bramble = state.sites.pond, state.cast.bramble
	if room_name ~= "pond" or journal.is_finished("pond") then
		return
	end
	local way = table.clone(STRIDE) :: any
	way.from, way.to = bramble.position, rockfall(room)
	if nav.path(way).complete then
		quests.finish("pond")
		loose.settle(state, room)
		bramble.data.earshot_m = 0
		way.from, way.speed = nil, 3.6
		nav.go(bramble, way)
	end
end

function pond.on.arrived(state: State, who: Entity)
	local room = state.sites.pond
	if who == state.cast.bramble and who.data.earshot_m == 0 then
		who.data.resting = "work"
		shots.reveal(site.by_exit(room, 0, 2, -2), site.by_exit(room, -8, 4, -12) - rockfall(room), 130)
		sequence.start({
			{ tween = who, to = { rotation = rotation { toward = room.ahead } }, ticks = 40 },
			{ wait_ticks = 75 },
			{ call = pond.break_through },
		}, { entity = who })
	end
end

function pond.break_through(state: State, bramble: Entity)
	local room = state.sites.pond
	site.fill_exit(room, "air", "rubble")
	sound.play { file = "assets/sounds/rumble.wav" }
	particles.emit {
		at = site.by_exit(room, 0, 3, -1),
		spread_m = 5,
		count = 200,
		scatter_speed = 6,
		gravity_scale = 0.8,
		life_s = 2,
		size_m = 0.4,
		color = "#8c8484",
	}
	bramble.data.resting, bramble.data.earshot_m = "idle", 7
	nav.go(bramble, { to = site.by_exit(room, -7, 0, -5), speed = 2, drop_m = 1 })
end

return pond
