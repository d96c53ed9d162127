--!strict
-- The universe, which follows from these rules alone.

local must = require("must")

local RULES: UniverseOptions = {
	seed = 8,
	spacing_m = 30000,
	planets = { 3, 4 },
	orbit_gap_m = { 500, 800 },
	home = { "meadow", "ice", "ember" },
	kinds = {
		meadow = {
			recipe = "planets/meadow.toml",
			around_m = { 480, 576 },
			gravity = { 30, 34 },
			sky = { "#4aa4f0", "#58b4e8" },
			values = { relief = { 0.9, 1.1 }, richness = { 0.9, 1.1 } },
		},
		ice = {
			recipe = "planets/ice.toml",
			around_m = { 416, 512 },
			gravity = { 16, 22 },
			sky = { "#7c84e0", "#68b0d8" },
			values = { relief = { 0.8, 1.1 }, richness = { 1, 1.15 } },
		},
		ember = {
			recipe = "planets/ember.toml",
			around_m = { 448, 640 },
			gravity = { 24, 38 },
			sky = { "#e8806c", "#d870a0" },
			values = { relief = { 0.8, 1.2 }, richness = { 1.1, 1.3 } },
		},
	},
}
local SEARCH_M = 90000
local SYSTEMS_KEPT = 3

local galaxy = { RULES = RULES, SUN_RADIUS_M = 190 }

function galaxy.home(): StarSystem
	return must(universe.system(RULES, 0, 0))
end

function galaxy.systems_near(at: Position): { StarSystem }
	local systems = universe.systems(RULES, { near = at, within_m = SEARCH_M })
	return table.move(systems, 1, math.min(#systems, SYSTEMS_KEPT), 1, {})
end

function galaxy.height_over(planet: Planet, at: Position): number
	return planet.at:distance(at) - planet.radius_m
end

function galaxy.nearest_planet(system: StarSystem, at: Position): Planet
	local nearest = system.planets[1]
	for _, planet in system.planets do
		if galaxy.height_over(planet, at) < galaxy.height_over(nearest, at) then
			nearest = planet
		end
	end
	return nearest
end

-- The planet must have a space.
function galaxy.disc(planet: Planet): Ring
	return ring.of(planet.id, { at = planet.at })
end

return galaxy
