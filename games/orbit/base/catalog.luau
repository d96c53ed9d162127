--!strict
-- All that can be built.

export type Plan = {
	title: string,
	about: string,
	-- Its cell in `assets/tools.png`.
	icon: number,
	width: number,
	height: number,
	cost: { [string]: number },
	gives_kw: number?,
	needs_kw: number?,
}

local PLANS: { [string]: Plan } = {
	workshop = {
		title = "Workshop",
		about = "A room for machines. Gives 20 kW.",
		icon = 1,
		width = 6,
		height = 4,
		cost = { stone = 8 },
		gives_kw = 20,
	},
	drill = {
		title = "Drill",
		about = "Sends the ore below it to a workshop. Needs 5 kW.",
		icon = 2,
		width = 2,
		height = 3,
		cost = { iron = 4 },
		needs_kw = 5,
	},
	solar = {
		title = "Solar panel",
		about = "Gives 20 kW.",
		icon = 3,
		width = 2,
		height = 2,
		cost = { iron = 3, copper = 3 },
		gives_kw = 20,
	},
	beacon = {
		title = "Beacon",
		about = "Calls the fleet to its new home.",
		icon = 4,
		width = 4,
		height = 7,
		cost = { iron = 50, gear = 20, core = 10 },
	},
	belt = { title = "Belt", about = "Drag to lay a line.", icon = 5, width = 1, height = 1, cost = {} },
	smelter = {
		title = "Smelter",
		about = "Turns ore into metal. Needs 5 kW.",
		icon = 6,
		width = 2,
		height = 2,
		cost = { stone = 4 },
		needs_kw = 5,
	},
	assembler = {
		title = "Assembler",
		about = "Makes fuel and parts. Needs 15 kW.",
		icon = 7,
		width = 2,
		height = 2,
		cost = { iron = 6, copper = 4 },
		needs_kw = 15,
	},
	chest = {
		title = "Chest",
		about = "Stores items, and shares them among the belts that leave it.",
		icon = 8,
		width = 1,
		height = 1,
		cost = { stone = 1 },
	},
}

return {
	PLANS = PLANS,
	OUTSIDE = { "workshop", "drill", "solar", "beacon" },
	INSIDE = { "belt", "smelter", "assembler", "chest" },
}
