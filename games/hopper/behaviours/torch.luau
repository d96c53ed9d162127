--!strict
-- Sends up embers.

local torch = {}

function torch.tick(_state: unknown, self: Entity)
	particles.emit {
		at = self.position + vector.create(0, 0.8),
		count = 0.1,
		velocity = vector.create(0, 1.2),
		scatter_speed = 0.5,
		life_s = 1.2,
		size_m = 0.1,
		color = "#f9a047",
		glow = 1,
	}
end

return torch
