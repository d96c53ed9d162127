--!strict
-- Shows a Tiled map as Tiled does, and lets it be dragged and zoomed.

local ZOOM_STEP = 1.25
-- In heights of the view, each second.
local PAN_SPEED = 0.8

type State = { grip: Position? }

local function viewer(path: string)
	local game = {}

	function game.start(state: State)
		local map = tiles.load { file = path, parallax = false }
		canvas.set { size_px = vector.min(map.size_px, vector.one * 1e6), scaling = "expand" }
		camera.set { at = map.from:lerp(map.to, 0.5) }
	end

	function game.tick(state: State, dt: number)
		local pointer = camera.pointer
		local notches = (if input.pressed("nearer") then 1 else 0)
			- (if input.pressed("farther") then 1 else 0)
		camera.zoom = math.clamp(camera.zoom * ZOOM_STEP ^ notches, 0.1, 100)
		state.grip = if input.held("drag") then state.grip or pointer else nil
		local view = camera.view
		local step = camera.heading(input.axis("right"), input.axis("forward")) * (view.to.y - view.from.y)
		local moved = ((state.grip or pointer) - camera.pointer) + step * PAN_SPEED * dt
		camera.set { at = camera.position + moved }
	end

	return game
end

return viewer
