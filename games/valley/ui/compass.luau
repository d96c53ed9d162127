--!strict
-- A strip that turns with the view, and marks where to go next.

local cairns = require("../cairns")
local items = require("../items")
local pack = require("../pack")
local theme = require("./theme")
local types = require("../types")

local WIDTH = 340
local HALF_DEG = 80
local POINTS = { "N", "NE", "E", "SE", "S", "SW", "W", "NW" }

local compass = {}

-- Clockwise from north, which is -Z.
local function bearing_deg(way: vector): number
	return math.deg(math.atan2(way.x, -way.z))
end

-- The nearest unlit cairn, or first the wood to light it with; and its icon.
local function next_goal(state: types.State, entity: Entity): (Entity?, string)
	local cairn = cairns.nearest_unlit(state, entity.position, math.huge)
	if cairn and not pack.find(entity.data.slots, "firewood") then
		-- A guest knows only of the wood that is near them.
		local wood = items.nearest("firewood", entity.position)
		if wood then
			return wood, "firewood"
		end
	end
	return cairn and cairn.stones, "flame"
end

function compass.draw(state: types.State, entity: Entity, facing: vector)
	-- From -1 at the strip's left end to 1 at its right.
	local function across(deg: number): number
		return ((deg - bearing_deg(facing) + 180) % 360 - 180) / HALF_DEG
	end
	local function offset(share: number, down: number): vector
		return vector.create(math.clamp(share, -1, 1) * (WIDTH / 2 - 16), down)
	end
	local strip: Style = {
		anchor = "top",
		offset = vector.create(0, 24),
		width = WIDTH,
		height = 30,
		corner = 15,
		background = "#1c120b80",
	}
	ui.panel(strip, function()
		for index, point in POINTS do
			local share = across(45 * (index - 1))
			if math.abs(share) < 1 then
				ui.label(point, {
					anchor = "center",
					offset = offset(share, 0),
					text_size = if #point == 1 then 18 else 12,
					opacity = 1 - share ^ 4,
				})
			end
		end
		for id, other in state.heroes do
			if other ~= entity then
				ui.label(tostring(id), {
					anchor = "center",
					offset = offset(across(bearing_deg(other.position - entity.position)), 0),
					text_size = 14,
					padding = vector.create(7, 2),
					corner = 10,
					background = theme.FRIEND,
				})
			end
		end
		local goal, icon = next_goal(state, entity)
		if goal then
			local way = goal.position - entity.position
			local share = across(bearing_deg(way))
			theme.icon(icon, { anchor = "center", offset = offset(share, -2), width = 36 })
			ui.label(
				`{math.round(vector.magnitude(way))} m`,
				{ anchor = "center", offset = offset(share, 28), text_size = 17 }
			)
		end
	end)
end

return compass
