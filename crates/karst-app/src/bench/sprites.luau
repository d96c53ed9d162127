--!strict
-- Sprites that bounce round the picture, placed and moved as the peers' are. A metre is a pixel.

local ROW_BYTES = 16
local SIDE = 16

type State = { rows: buffer }

local function bounce(rows: buffer, bound_x: number, bound_y: number)
	for at = 0, buffer.len(rows) - ROW_BYTES, ROW_BYTES do
		local dx, dy = buffer.readf32(rows, at + 8), buffer.readf32(rows, at + 12)
		local x, y = buffer.readf32(rows, at) + dx, buffer.readf32(rows, at + 4) + dy
		buffer.writef32(rows, at, x)
		buffer.writef32(rows, at + 4, y)
		if math.abs(x) > bound_x then
			buffer.writef32(rows, at + 8, -dx)
		end
		if math.abs(y) > bound_y then
			buffer.writef32(rows, at + 12, -dy)
		end
	end
end

local function sprites(width: number, height: number, count: number)
	local game = {}
	local bound_x, bound_y = (width - SIDE) / 2, (height - SIDE) / 2

	function game.start(state: State)
		canvas.set {
			size_px = vector.create(width, height),
			pixels_per_m = 1,
			filter = "nearest",
			blending = "linear",
			background = "#7399cc",
		}
		state.rows = buffer.create(ROW_BYTES * count)
		local seed, ranges = 1, { bound_x, bound_y, 3, 3 }
		for index = 0, 4 * count - 1 do
			seed = seed * 48271 % 2147483647
			buffer.writef32(state.rows, 4 * index, (seed / 2147483647 * 2 - 1) * ranges[index % 4 + 1])
		end
	end

	function game.tick(state: State)
		bounce(state.rows, bound_x, bound_y)
	end

	function game.draw(state: State)
		canvas.draw_many({ sprite = "ball.png" }, { buffer = state.rows, fields = { "x", "y", "_", "_" } })
	end

	return game
end

return sprites
