--!strict
-- What machines can make. Saves hold a recipe's place in this list, so add new ones at the end.

local recipe = require("./recipe")

return {
	recipe { machine = "drill", makes = "stone", ticks = 45 },
	recipe { machine = "drill", makes = "iron_ore", ticks = 45 },
	recipe { machine = "drill", makes = "copper_ore", ticks = 45 },
	recipe { machine = "drill", makes = "coal", ticks = 45 },
	recipe { machine = "drill", makes = "crystal", ticks = 90 },
	recipe { machine = "smelter", takes = { iron_ore = 1 }, makes = "iron", ticks = 45 },
	recipe { machine = "smelter", takes = { copper_ore = 1 }, makes = "copper", ticks = 45 },
	recipe { machine = "assembler", takes = { coal = 2, iron = 1 }, makes = "fuel", ticks = 150 },
	recipe { machine = "assembler", takes = { iron = 2 }, makes = "gear", ticks = 90 },
	recipe { machine = "assembler", takes = { copper = 2, iron = 1 }, makes = "circuit", ticks = 120 },
	recipe { machine = "assembler", takes = { circuit = 1, crystal = 2 }, makes = "core", ticks = 180 },
}
