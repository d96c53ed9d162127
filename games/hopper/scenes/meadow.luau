--!strict
-- The first level teaches the moves, and has no way to fall out of it.

local level = require("level")

return level.scene {
	title = "Clover Meadow",
	place = "meadow",
	look = { backdrop = "meadow", ambient = "#ffffff" },
	mote_color = "#fffdf5",
	next_scene = "scenes/cave",
}
