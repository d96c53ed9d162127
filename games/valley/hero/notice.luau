--!strict
-- A line of text that a player sees for a few seconds.

local types = require("../types")

local TICKS = 3 * 60

local notice = {}

function notice.give(hero: types.Hero, text: string)
	hero.notice = { text = text, until_tick = time.tick + TICKS }
end

return notice
