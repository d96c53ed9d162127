--!strict
-- Gathers copies of one sprite, to draw them with one call.

local items = require("factory/items")

local ROW_SIZE, MOST_ROWS = 16, 2048
local COLUMNS: { "x" | "y" | "roll_deg" | "scale" | "frame" | "color" | "_" } =
	{ "x", "y", "frame", "roll_deg" }
-- Scratch, which `draw_many` has copied by the time that it returns.
local rows = buffer.create(ROW_SIZE * MOST_ROWS)

export type Add = (x: number, y: number, frame: number, roll_deg: number?) -> ()

local batch = { ITEMS = { image = "assets/items.png", columns = #items.NAMES } :: SpriteOptions }

function batch.draw(options: DrawOptions, fill: (add: Add) -> ())
	local count = 0
	fill(function(x, y, frame, roll_deg)
		if count < MOST_ROWS then
			local row = count * ROW_SIZE
			buffer.writef32(rows, row, x)
			buffer.writef32(rows, row + 4, y)
			buffer.writef32(rows, row + 8, frame)
			buffer.writef32(rows, row + 12, roll_deg or 0)
			count += 1
		end
	end)
	if count > 0 then
		canvas.draw_many(options, { buffer = rows, fields = COLUMNS, count = count })
	end
end

return batch
