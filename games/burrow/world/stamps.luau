--!strict
-- Puts down the MagicaVoxel files in `assets/stamps`, which share one palette.

-- By the number of a colour.
local KINDS = {
	["1"] = "stem",
	["2"] = "red_cap",
	["3"] = "gills",
	["4"] = "bark",
	["5"] = "china",
	["6"] = "willow",
	["7"] = "brass",
	["8"] = "glass",
	["9"] = "paint",
	["10"] = "wood",
	["11"] = "lead",
	["12"] = "stalk",
	["13"] = "pollen",
	["14"] = "foliage",
}
local CAP, GILLS = "2", "3"

local stamps = {}

-- Stands one by the middle of its floor. A toadstool with a `hue`, "teal" or "rose", glows.
function stamps.put(name: string, at: Position, hue: string?)
	local kinds = table.clone(KINDS)
	if hue then
		kinds[CAP], kinds[GILLS] = `{hue}_cap`, `{hue}_gills`
	end
	local stamp = blocks.read_vox { file = `assets/stamps/{name}.vox`, kinds = kinds }
	blocks.paste { stamp = stamp, at = at - vector.create(stamp.size.x // 2, 0, stamp.size.z // 2) }
end

return stamps
