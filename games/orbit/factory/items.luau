--!strict
-- Every item. Its number is its place here, and its cell in `assets/items.png`. There is room for 15.

local NAMES = {
	"stone",
	"iron_ore",
	"copper_ore",
	"coal",
	"crystal",
	"iron",
	"copper",
	"gear",
	"circuit",
	"fuel",
	"core",
}

local NUMBERS: { [string]: number } = {}
for number, name in NAMES do
	NUMBERS[name] = number
end

return { NAMES = NAMES, NUMBERS = NUMBERS }
