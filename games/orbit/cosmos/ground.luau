--!strict
-- Reads and changes the tiles of the present space, which must be a planet's.

local ease = require("ease")
local items = require("factory/items")
local types = require("types")

local SCAN_M = 60
local DRILL_REACH_M = 14
local UNBREAKABLE: { [string]: boolean } = { mantle = true, magma = true, core = true }

local ground = {}

function ground.natural_y(x: number): number
	return math.round(tiles.sample("ground", "height", position(x + 0.5, 0)))
end

-- The top of the highest solid tile in a column.
function ground.top(x: number): number
	local y = ground.natural_y(x) + 8
	for _ = 1, SCAN_M do
		if tiles.get("ground", x, y - 1) then
			break
		end
		y -= 1
	end
	return y
end

function ground.is_water(x: number, y: number): boolean
	local trim = tiles.get("trim", x, y)
	return trim == "water" or trim == "waves"
end

function ground.ore(x: number, y: number): number?
	return items.NUMBERS[tiles.get("trim", x, y) or ""]
end

-- The first ore that a drill would meet on its way down.
function ground.ore_under(x: number, y: number, width: number): number?
	for row = y - 1, y - DRILL_REACH_M, -1 do
		for column = x, x + width - 1 do
			local ore = ground.ore(column, row)
			if ore then
				return ore
			end
		end
	end
	return nil
end

-- How long a tile takes to dig, if it can be dug.
function ground.dig_ticks(x: number, y: number): number?
	local rock = tiles.get("ground", x, y)
	if not rock or UNBREAKABLE[rock] then
		return nil
	end
	return if ground.ore(x, y) then 32 elseif tiles.get("cover", x, y) then 12 else 18
end

function ground.fell(state: types.State, planet: Planet, x: number, width: number)
	for _, tree in world.find { tag = "tree" } do
		if math.abs(ease.wrapped(tree.position.x - x - width / 2, planet.around_m)) < width / 2 then
			local felled = state.felled[planet.id] or {}
			felled[math.floor(tree.position.x) % planet.around_m] = true
			state.felled[planet.id] = felled
			tree:despawn()
		end
	end
end

local function clear(x: number, y: number, columns: number, rows: number)
	for _, layer in { "ground", "cover", "trim" } do
		tiles.set { layer = layer, x = x, y = y, columns = columns, rows = rows }
	end
end

-- Returns the item that the tile gives.
function ground.dig(state: types.State, planet: Planet, x: number, y: number): number
	local item = ground.ore(x, y) or items.NUMBERS.stone
	clear(x, y, 1, 1)
	if ground.is_water(x, y + 1) or ground.is_water(x - 1, y) or ground.is_water(x + 1, y) then
		tiles.set { layer = "trim", x = x, y = y, tile = if y == -1 then "waves" else "water" }
	elseif not tiles.get("ground", x, y + 1) then
		tiles.set { layer = "trim", x = x, y = y + 1 }
	end
	if y + 1 == ground.natural_y(x) then
		ground.fell(state, planet, x, 1)
	end
	return item
end

-- Makes level ground for a building: cuts away what is above it, and props up what is below.
function ground.level(x: number, y: number, width: number)
	for column = x, x + width - 1 do
		local top = ground.top(column)
		clear(column, math.min(top, y), 1, math.abs(top - y) + 1)
		if top < y then
			tiles.set { layer = "ground", x = column, y = top, rows = y - top, tile = "deck" }
		end
	end
end

return ground
