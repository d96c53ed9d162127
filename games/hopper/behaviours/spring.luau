--!strict
-- The look and sound of a bounce. The blueprint's `platform` does the throwing.

local effects = require("effects")

local spring = { on = {} }

function spring.on.platform_bounced(_state: unknown, self: Entity)
	animation.play(self, { clip = "bounce", loops = false, restart = true })
	effects.play("assets/spring.wav")
	effects.dust(self.position + vector.create(0, 0.6), 8)
end

return spring
