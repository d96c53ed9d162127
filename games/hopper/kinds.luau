--!strict
-- What each colour of the paintings in `levels/` stands for.

local GRASS_SLOPES = { "grass_rising", "grass_falling", "grass_under_rising", "grass_under_falling" }
local ROCK_SLOPES = { "rock_rising", "rock_falling", "rock_under_rising", "rock_under_falling" }

local kinds = {}

-- Frames are cells of `assets/tiles.png`.
kinds.TILES = {
	grass = {
		color = "#52ab4a",
		image = "assets/grass.png",
		autotile = true,
		collides = "solid",
		joins = GRASS_SLOPES,
	},
	grass_rising = { color = "#94d454", frame = 1, shape = "rising" },
	grass_falling = { color = "#d5f07a", frame = 2, shape = "falling" },
	grass_under_rising = { color = "#2c7a52", frame = 3, collides = "solid" },
	grass_under_falling = { color = "#1e4a4f", frame = 4, collides = "solid" },
	rock = {
		color = "#7782b0",
		image = "assets/rock.png",
		autotile = true,
		collides = "solid",
		joins = ROCK_SLOPES,
	},
	rock_rising = { color = "#9ba9cc", frame = 5, shape = "rising" },
	rock_falling = { color = "#c6d4e6", frame = 6, shape = "falling" },
	rock_under_rising = { color = "#5b5f92", frame = 7, collides = "solid" },
	rock_under_falling = { color = "#4c4b7e", frame = 8, collides = "solid" },
	cloud = { color = "#ffdfc6", image = "assets/cloud.png", autotile = true, collides = "solid" },
	wall = { color = "#322d58", image = "assets/wall.png", autotile = true },
	plank_left = { color = "#9f5e42", frame = 9, collides = "one_way" },
	plank = { color = "#c8864f", frame = 10, collides = "one_way" },
	plank_right = { color = "#864c42", frame = 11, collides = "one_way" },
	ladder = { color = "#ebb873", frame = 12, collides = "ladder" },
	spikes = { color = "#cc374b", frame = 13, shape = "lower_half", collides = "none" },
	waves = { color = "#6fd0ec", frames = { 14, 15, 16, 17 }, frame_s = 0.18 },
	water = { color = "#3f94d6", frame = 18 },
	tuft = { color = "#80ff80", frames = { 19, 20 } },
	flower = { color = "#f59ab5", frames = { 21, 22, 23 } },
	mushrooms = { color = "#f9a047", frame = 24 },
	bush_left = { color = "#008000", frame = 25 },
	bush_right = { color = "#00a000", frame = 26 },
	fence = { color = "#703f42", frame = 27 },
	arrow = { color = "#fff0c2", frame = 28 },
	blue_crystal = { color = "#c8f5f5", frame = 29 },
	violet_crystal = { color = "#c585e3", frame = 30 },
	stalactite = { color = "#3f3b6b", frame = 31 },
	vine = { color = "#40c080", frame = 32 },
} :: { [string]: KindOptions }

-- These are not drawn. Each marks where the blueprint of its name is spawned.
kinds.MARKS = {
	frog = { color = "#00ff00" },
	firefly = { color = "#ffff00" },
	beetle = { color = "#8000ff" },
	bat = { color = "#ff00ff" },
	flag = { color = "#ff0000" },
	spring = { color = "#ff6060" },
	crumble = { color = "#c0a080" },
	torch = { color = "#ff8000" },
	tree = { color = "#006030" },
	toadstool = { color = "#0080ff" },
	goal = { color = "#ffffff" },
} :: { [string]: KindOptions }

return kinds
