--!strict
-- Makes a noise when it hits something.

local QUIETEST_SPEED = 1.5

local thud = {}

function thud.contact_begin(_state: unknown, entity: Entity, contact: Contact)
	local speed = contact.impulse / entity.mass_kg
	if speed > QUIETEST_SPEED then
		sound.play {
			file = "assets/thud.wav",
			at = contact.position,
			volume = math.min(speed / 8, 1),
			pitch = 0.85 + 0.3 * math.random(),
		}
	end
end

return thud
