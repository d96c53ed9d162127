--!strict
-- A planet's four layers of tiles. Only `ground` collides: `cover` is soil over it, and `trim` is ore, water
-- and plants.

type Kinds = { [string]: KindOptions }

local function joined(names: { string }, collides: "solid" | "none"): Kinds
	local kinds: Kinds = {}
	for _, name in names do
		kinds[name] =
			{ image = `assets/ground/{name}.png`, autotile = true, joins = names, collides = collides }
	end
	return kinds
end

-- In the order of the rows of `assets/trim.png`.
local TRIM: Kinds = {}
for row, name in
	{
		"iron_ore",
		"copper_ore",
		"coal",
		"crystal",
		"waves",
		"water",
		"tuft",
		"flowers",
		"reeds",
		"shards",
		"fronds",
		"pebble",
	}
do
	local last = 4 * row
	TRIM[name] = { image = "assets/trim.png", frames = { last - 3, last - 2, last - 1, last } }
end
TRIM.waves.frame_s = 0.22

local ROCKS = { "stone", "ice", "shale", "slate", "mantle", "magma", "core", "deck" }

return {
	{ name = "back", order = -8, kinds = joined({ "wall", "earth_wall", "ice_wall" }, "none") },
	{ name = "ground", order = 2, kinds = joined(ROCKS, "solid") },
	{
		name = "cover",
		order = 3,
		kinds = joined({ "grass", "earth", "sand", "snow", "rust", "moss" }, "none"),
	},
	{ name = "trim", order = 4, kinds = TRIM },
}
