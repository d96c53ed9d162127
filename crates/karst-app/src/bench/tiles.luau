--!strict
-- A map of a million tiles, seen from far off by a camera that goes round in a circle, as the peer's does.

local function tile_map(width: number, height: number, count: number)
	local game = {}

	function game.start()
		canvas.set { size_px = vector.create(width, height), filter = "nearest" }
		local kinds: { [string]: KindOptions } = {}
		for number = 1, count do
			kinds[`kind {number}`] = { frame = number, color = string.format("#%06x", number - 1) }
		end
		tiles.add_layer {
			name = "ground",
			image = "tiles.png",
			kinds = kinds,
			painting = "map.png",
			at = position(-512, -512),
		}
		camera.zoom = 1 / 7.5
	end

	function game.tick()
		local angle = (time.tick + 1) * 0.005
		camera.set { at = position(125 * math.cos(angle), 125 * math.sin(angle)) }
	end

	return game
end

return tile_map
