--!strict
-- Checks a recipe, and turns its names into numbers.

local items = require("./items")

export type Ingredient = { item: number, count: number }
export type Recipe = { machine: string, takes: { Ingredient }, makes: number, ticks: number }
export type Options = { machine: string, takes: { [string]: number }?, makes: string, ticks: number }

local function is_whole(value: number): boolean
	return type(value) == "number" and value >= 1 and value % 1 == 0
end

local function no_item(name: string): string
	return `this recipe names "{name}", which is no item; use one of {table.concat(items.NAMES, ", ")}`
end

-- Errors are raised at level 2, which is the line where the recipe is written.
return function(options: Options): Recipe
	local makes, takes = items.NUMBERS[options.makes], {}
	if not makes then
		error(no_item(options.makes), 2)
	elseif not is_whole(options.ticks) then
		error(`this recipe takes {options.ticks} ticks; use a whole number from 1 up`, 2)
	end
	for name, count in options.takes or {} :: { [string]: number } do
		if not items.NUMBERS[name] then
			error(no_item(name), 2)
		elseif not is_whole(count) then
			error(`this recipe takes {count} {name}; use a whole number from 1 up`, 2)
		elseif name == options.makes then
			error(`this recipe both takes and makes "{name}"`, 2)
		end
		table.insert(takes, { item = items.NUMBERS[name], count = count })
	end
	return { machine = options.machine, takes = takes, makes = makes, ticks = options.ticks }
end
