--!strict
-- The second level is lit by torches, crystals and the frog's own lantern.

local level = require("level")

return level.scene {
	title = "Glimmer Cave",
	place = "cave",
	look = { backdrop = "cave", ambient = "#706c8c", backdrop_tint = "#c0c0d4" },
	mote_color = "#6fd0ec",
	is_dark = true,
	next_scene = "scenes/sunset",
}
