--!strict
-- The screen aboard the ship: destinations, fuel, and the way to each planet.

local aboard = require("play/aboard")
local galaxy = require("cosmos/galaxy")
local ship = require("flight/ship")
local theme = require("./theme")
local types = require("types")

local OUT_OF_SIGHT_M, BEARING_UNITS = 16, 260

local helm = {}

local function distance_text(metres: number): string
	return if metres < 1000
		then `{math.round(math.max(metres, 0))} m`
		else string.format("%.1f km", metres / 1000)
end

-- A planet that is out of sight has its name on a circle round the middle of the picture.
local function draw_bearing(planet: Planet, slot: number)
	local offset = rotation { roll_deg = -camera.roll_deg } * (planet.at - camera.position)
	if vector.magnitude(offset) * camera.zoom > OUT_OF_SIGHT_M then
		local way = vector.normalize(offset * vector.create(1, -1))
		ui.label(
			`{slot} {planet.name}`,
			{ anchor = "center", offset = way * BEARING_UNITS, color = planet.sky }
		)
	end
end

function helm.draw(state: types.State)
	local craft, destinations = state.ship, aboard.destinations(state)
	local at = if state.planet then state.planet.at else craft.body.position
	for slot = 1, if state.planet then 0 else math.min(#state.systems[1].planets, #destinations) do
		draw_bearing(destinations[slot], slot)
	end

	ui.panel({ anchor = "top_right", offset = vector.create(-10, 10), width = 290 }, function()
		ui.label(`Fuel {craft.fuel}/{ship.TANK}. A launch burns {ship.LAUNCH_FUEL}.`)
		theme.bar(craft.fuel / ship.TANK, theme.RED)
		for slot, planet in destinations do
			local is_course = craft.course ~= nil and craft.course.planet.id == planet.id
			local look: Style =
				{ padding = vector.create(10, 5), image = if is_course then "assets/button_lit.png" else nil }
			ui.button({ action = `slot_{slot}`, style = look }, function()
				ui.label(tostring(slot), { color = theme.GOLD, width = 12 })
				local kind = if planet.id == state.home.planet.id then "home" else planet.kind
				ui.label(`{planet.name}, {kind}`, { grow = true })
				ui.label(distance_text(galaxy.height_over(planet, at)), { color = theme.FAINT })
			end)
		end
	end)

	local hint = if craft.course
		then `Autopilot to {craft.course.planet.name}`
		elseif craft.is_landed then "Hold [forward] to take off, or pick a planet.   [use]: get out"
		else "[forward]: thrust   [right]: steer"
	ui.label(theme.with_keys(hint), { anchor = "bottom", offset = vector.create(0, -20) })
end

return helm
