--!strict
-- The blocks that can be carried. None leaves its room or is used up, and `tidy` puts them all back, so no
-- puzzle can be spoiled. Each move sends the event `blocks_moved`.

local mood = require("./mood")
local site = require("./site")
local types = require("../types")

type State = types.State
type Loose = types.Loose
type Kind = { prompt: string, image: string, color: string, light: string?, floats: boolean? }

local UP = vector.create(0, 1, 0)

local function crystal(prompt: string, color: string): Kind
	return { prompt = prompt, image = "assets/carried/crystal.png", color = color, light = color }
end

local KINDS: { [string]: Kind } = {
	sugar = { prompt = "Lift the sugar", image = "assets/carried/sugar.png", color = "#ffffff" },
	cork = { prompt = "Lift the cork", image = "assets/carried/cork.png", color = "#ffffff", floats = true },
	lantern = {
		prompt = "Lift the lantern",
		image = "assets/carried/lantern.png",
		color = "#ffffff",
		light = "#ffd090",
	},
	red_crystal = crystal("Lift the red crystal", "#ff4848"),
	green_crystal = crystal("Lift the green crystal", "#48ff58"),
	blue_crystal = crystal("Lift the blue crystal", "#5070ff"),
}

local loose = { KINDS = KINDS }

function loose.add(state: State, room: types.Site, kind: string, at: Position)
	table.insert(state.loose, { kind = kind, site = room, home = at, at = at })
	blocks.set(at, kind)
end

function loose.is_carried(state: State, block: Loose): boolean
	return state.carried ~= nil and state.carried.block == block
end

function loose.find(state: State, at: Position): Loose?
	for _, block in state.loose do
		if block.at == at and not loose.is_carried(state, block) then
			return block
		end
	end
	return nil
end

-- What floats lies in the water's top block, and leaves water behind.
local function clear(block: Loose)
	blocks.set(block.at, if blocks.get(block.at - UP) == "water" then "water" else "air")
end

local function let_go(state: State)
	if state.carried then
		state.carried.picture:despawn()
		state.carried = nil
	end
end

function loose.lift(state: State, block: Loose)
	local kind = KINDS[block.kind]
	clear(block)
	local picture = world.spawn {
		parent = state.hero,
		at = position(0, 1.9, 0),
		shape = "box",
		size_m = 0.75,
		solid = false,
		color = kind.color,
		material = { color_map = kind.image, glow = if kind.light then 1.2 else 0.15 },
		light = if kind.light then { color = kind.light, lumens = 2500, range_m = 12 } else nil,
	}
	state.carried = { block = block, picture = picture }
	sound.play { file = "assets/sounds/lift.wav" }
	events.emit("blocks_moved", block.site.name)
end

function loose.put(state: State, block: Loose, at: Position)
	let_go(state)
	block.at = at
	blocks.set(at, block.kind)
	mood.sparkle(at + UP / 2, KINDS[block.kind].color, 14)
	sound.play {
		file = if block.at.y < block.home.y and KINDS[block.kind].floats
			then "assets/sounds/splash.wav"
			else "assets/sounds/put.wav",
	}
	events.emit("blocks_moved", block.site.name)
end

-- Those of the hero's room that are not where they began.
function loose.strays(state: State): { Loose }
	local strays = {}
	for _, block in state.loose do
		local has_moved = block.at ~= block.home or loose.is_carried(state, block)
		if has_moved and site.holds(block.site, state.hero.position) then
			table.insert(strays, block)
		end
	end
	return strays
end

function loose.tidy(state: State, room: types.Site)
	-- All are cleared first, since one may lie in another's home.
	for _, block in state.loose do
		if block.site == room and not loose.is_carried(state, block) then
			clear(block)
		end
	end
	let_go(state)
	for _, block in state.loose do
		if block.site == room then
			block.at = block.home
			blocks.set(block.at, block.kind)
			mood.sparkle(block.at + UP / 2, KINDS[block.kind].color, 30)
		end
	end
	sound.play { file = "assets/sounds/chime.wav", pitch = 0.75 }
	events.emit("blocks_moved", room.name)
end

-- Fixes a room's blocks where they lie, once they have done their job.
function loose.settle(state: State, room: types.Site)
	if state.carried and state.carried.block.site == room then
		let_go(state)
	end
	for index = #state.loose, 1, -1 do
		if state.loose[index].site == room then
			table.remove(state.loose, index)
		end
	end
end

return loose
