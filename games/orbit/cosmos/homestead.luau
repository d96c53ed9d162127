--!strict
-- Picks the place where the game begins, and puts one outcrop of each common ore within sight of it.

local ground = require("./ground")
local types = require("types")

local OUTCROPS: { [string]: number } = { iron_ore = 8, copper_ore = 25, coal = -9 }
local LEFT_M, RIGHT_M = -14, 30
local OUTCROP_DEPTHS = { 2, 4, 5, 3 }

local function roughness(x: number): number
	local sum, last = 0, ground.natural_y(x + LEFT_M)
	for column = x + LEFT_M, x + RIGHT_M, 2 do
		local y, biome = ground.natural_y(column), tiles.biome("ground", position(column, 0))
		sum += math.abs(y - last) + (if y < 2 then 3 else 0) + (if biome == "meadow" then 0 else 0.5)
		last = y
	end
	return sum
end

return function(state: types.State, planet: Planet): types.Course
	local best_x, least = 0, math.huge
	spaces.within(planet.id, function()
		for x = 0, planet.around_m - 1, 4 do
			local cost = roughness(x)
			if cost < least then
				best_x, least = x, cost
			end
		end
		for ore, offset in OUTCROPS do
			local middle = best_x + offset
			for i, depth in OUTCROP_DEPTHS do
				local x = middle + i - 3
				tiles.set { layer = "trim", x = x, y = ground.natural_y(x) - depth, rows = depth, tile = ore }
			end
			state.outcrops[ore] = position(middle, ground.natural_y(middle))
		end
		ground.fell(state, planet, best_x - 3, 7)
		ground.level(best_x - 2, ground.natural_y(best_x) + 1, 5)
	end)
	return { planet = planet, x = best_x + 0.5 }
end
