--!strict
-- Gives a space to each planet that is near, and takes it away again unless the player has built there.

local galaxy = require("./galaxy")
local layers = require("./layers")
local scatter = require("./scatter")
local types = require("types")

local LOAD_WITHIN_M, UNLOAD_BEYOND_M = 800, 1000

local planets = {}

-- Every space has the same canvas, so that passing from one to another cannot be seen.
function planets.set_canvas(around_m: number?)
	canvas.set {
		size_px = vector.create(480, 270),
		pixels_per_m = 16,
		scaling = "expand",
		background = "#0a0a1c",
		around_m = around_m,
	}
end

function planets.load(state: types.State, planet: Planet)
	if state.loaded[planet.id] then
		return
	end
	state.loaded[planet.id] = planet
	local values = table.clone(planet.values)
	values.per_radius = 1 / planet.radius_m

	spaces.add { name = planet.id, unwatched = "idles" }
	spaces.within(planet.id, function()
		planets.set_canvas(planet.around_m)
		physics.set { gravity = planet.gravity }
		for _, layer in layers do
			tiles.add_layer {
				name = layer.name,
				order = layer.order,
				kinds = layer.kinds,
				recipe = planet.recipe,
				seed = planet.seed,
				values = values,
			}
		end
		scatter(planet, state.felled[planet.id] or {})
	end)
end

-- `at` is a place in open space.
function planets.keep_near(state: types.State, at: Position)
	local systems = galaxy.systems_near(at)
	if #systems > 0 then
		state.systems = systems
	end
	for id, planet in table.clone(state.loaded) do
		if planet.at:distance(at) > UNLOAD_BEYOND_M and not state.bases[id] then
			spaces.remove(id)
			state.loaded[id] = nil
		end
	end
	for _, planet in state.systems[1].planets do
		if planet.at:distance(at) < LOAD_WITHIN_M then
			planets.load(state, planet)
		end
	end
end

return planets
