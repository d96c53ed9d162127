--!strict
-- The last level scrolls by itself, over a long drop.

local level = require("level")

return level.scene {
	title = "Race the Sun",
	place = "sunset",
	size_m = vector.create(156, 16),
	look = { backdrop = "sunset", ambient = "#ffe4dc" },
	scroll_speed = 3.2,
	next_scene = "scenes/ending",
}
