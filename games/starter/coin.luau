--!strict
-- A behaviour: Karst runs these hooks for each entity that is spawned with `behaviour = "coin"`.

local coin = {}

function coin.tick(_state: unknown, entity: Entity)
	entity.rotation = rotation { yaw_deg = time.elapsed_s * 120 }
end

function coin.contact_begin(state: { score: number }, entity: Entity, contact: Contact)
	if contact.other and contact.other:has_tag("hero") then
		state.score += 1
		sound.play { file = "assets/pickup.wav", pitch = 1 + state.score / 12 }
		particles.emit { at = entity.position, count = 40, scatter_speed = 4, color = entity.color, glow = 2 }
		entity:despawn()
	end
end

return coin
