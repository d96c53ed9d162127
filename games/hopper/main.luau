--!strict
-- A frog hops home through three levels, and catches fireflies on the way.

local theme = require("./screens/theme")
local types = require("./types")

local game = {}

game.defaults = {
	phase = "playing",
	caught = {},
	fireflies = 0,
	totals = {},
	tumbles = 0,
	played_ticks = 0,
	level_began_s = 0,
}

function game.start(_state: types.State)
	canvas.set { size_px = vector.create(384, 216), pixels_per_m = 16, scaling = "whole" }
	physics.set { gravity = 40 }
	sound.music { file = "assets/music.wav", volume = 0.4 }
	scene.load("scenes/title")
end

function game.tick(_state: types.State)
	if input.pressed("new_game") then
		app.new_game()
	elseif input.pressed("settings") then
		app.open_menu()
	elseif input.pressed("quit") then
		app.quit()
	end
end

-- A scene's `draw` runs after this one.
function game.draw(_state: types.State)
	theme.apply()
end

return game
