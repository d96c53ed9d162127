--!strict
-- Spawns a planet's air, clouds and trees. They follow from its seed, so they are the same at each visit.

local SKY_BOTTOM_M, SKY_HEIGHT_M = -16, 64
local TREE_LINE_M = 12

-- By biome: the chance that a place has a tree, and the frames of `assets/trees.png` to choose from.
local WOODS: { [string]: { chance: number, frames: { number } } } = {
	meadow = { chance = 0.6, frames = { 1, 2, 1, 2, 3, 4 } },
	forest = { chance = 0.85, frames = { 5, 6, 5, 1 } },
	desert = { chance = 0.35, frames = { 7, 8 } },
	taiga = { chance = 0.7, frames = { 9, 10 } },
	glacier = { chance = 0.35, frames = { 11, 12 } },
	fungus = { chance = 0.7, frames = { 13, 14 } },
	badlands = { chance = 0.3, frames = { 15, 16, 8 } },
}

local function spawn_air(image: string, color: string, order: number)
	world.spawn {
		sprite = { image = image, repeats_x = true },
		at = position(0, SKY_BOTTOM_M + SKY_HEIGHT_M / 2),
		size_m = vector.create(32, SKY_HEIGHT_M),
		color = color,
		order = order,
	}
end

return function(planet: Planet, felled: { [number]: boolean })
	local dice = random.new(planet.seed)
	spawn_air("assets/sky.png", planet.sky, -20)
	spawn_air("assets/haze.png", "#ffffff", -19)

	for x = 0, planet.around_m - 16, 16 do
		local ground_y = math.max(tiles.sample("ground", "height", position(x, 0)), 2)
		world.spawn {
			sprite = { image = "assets/clouds.png", rows = 3, frame = random.next(dice, 3) },
			at = position(x + 10 * random.next(dice), ground_y + 8 + 16 * random.next(dice) ^ 2),
			flip_x = random.next(dice) < 0.5,
			opacity = 0.9,
			order = -14,
		}
	end

	for slot = 0, planet.around_m - 4, 4 do
		local x, roll, pick = slot + random.next(dice, 0, 2), random.next(dice), random.next(dice)
		local middle = position(x + 0.5, 0)
		local y, wood =
			math.round(tiles.sample("ground", "height", middle)), WOODS[tiles.biome("ground", middle) or ""]
		if wood and roll < wood.chance and y >= 2 and y < TREE_LINE_M and not felled[x] then
			world.spawn {
				sprite = {
					image = "assets/trees.png",
					columns = 8,
					rows = 2,
					frame = wood.frames[1 + math.floor(pick * #wood.frames)],
				},
				at = position(x + 0.5, y - 0.1),
				pivot = vector.create(0.5, 0),
				order = -7,
				tags = "tree",
			}
		end
	end
end
