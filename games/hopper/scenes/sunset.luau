--!strict
-- The last level scrolls by itself, over a long drop.

local level = require("level")

return level.scene {
	title = "Race the Sun",
	place = "sunset",
	look = { backdrop = "sunset", ambient = "#ffe4dc" },
	mote_color = "#ffdfc6",
	scroll_speed = 3.2,
	next_scene = "scenes/ending",
}
