--!strict
-- The world that `karst bench fly bench/blocks` flies over.
local game = {}

function game.start()
	blocks.generate { preset = "hills", seed = 7 }
end

return game
