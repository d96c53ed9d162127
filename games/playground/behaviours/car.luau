--!strict
-- The car's engine note and its handbrake. `driving.luau` does the steering.

local car = {}

function car.tick(_state: unknown, entity: Entity)
	local data = entity.data
	if data.driver then
		data.engine = data.engine or sound.play { file = "assets/engine.wav", entity = entity, loops = true }
		sound.adjust(data.engine, { pitch = 0.7 + vector.magnitude(entity.velocity) / 10 })
	else
		entity:drive { brake = 1 }
		if data.engine then
			sound.stop(data.engine, 0.4)
			data.engine = nil
		end
	end
end

return car
