--!strict
-- Camera moves that keep out of the walls.

local shots = {}

-- As far from `subject` along `offset` as there is room for.
local function vantage(subject: Position, offset: vector): Position
	local far_m = vector.magnitude(offset)
	local wall = physics.raycast {
		layers = "terrain",
		from = subject,
		direction = offset,
		max_distance_m = far_m + 0.8,
	}
	return subject + vector.normalize(offset) * (if wall then wall.distance_m - 0.8 else far_m)
end

-- Over the hero's shoulder and from low down, so that whoever has this `face` looms.
function shots.converse(hero: Entity, face: Position)
	local head = hero.position + vector.create(0, 1.2, 0)
	local behind = rotation { toward = (face - head) * vector.create(1, 0, 1) }
	local right = vantage(head, behind * vector.create(3, 0.6, 3.4))
	local left = vantage(head, behind * vector.create(-3, 0.6, 3.4))
	camera.move {
		to = if left:distance(head) > right:distance(head) + 0.5 then left else right,
		-- A little under, to leave room for the words.
		look_at = head:lerp(face, 0.65) - vector.create(0, 0.7, 0),
		ticks = 50,
	}
end

function shots.back()
	camera.move { ticks = 40 }
end

-- Shows what a solved puzzle has done, from the room's side of it.
function shots.reveal(subject: Position, offset: vector, ticks: number)
	sequence.start {
		{ camera = { to = vantage(subject + offset / 2, offset / 2), look_at = subject, ticks = 60 } },
		{ wait_ticks = ticks },
		{ camera = { ticks = 50 } },
	}
end

return shots
