--!strict
-- The look and sound of a ledge that gives way. The blueprint's `platform` makes it fall and return.

local effects = require("effects")

local crumble = { on = {} }

function crumble.on.platform_trodden(_state: unknown, self: Entity)
	self.color = "#ffc0b0"
	effects.play("assets/crumble.wav")
	effects.spray(self.position, "#9f5e42", 10)
end

function crumble.on.platform_returned(_state: unknown, self: Entity)
	self.color = "#ffffff"
	effects.dust(self.position + vector.create(0, 0.6), 10)
end

return crumble
