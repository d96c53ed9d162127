--!strict
-- The open pack.

local items = require("../items")
local pack = require("../pack")
local theme = require("./theme")
local types = require("../types")

local SLOT = 76
local CAPTION: Style = { text_size = 16, color = theme.FADED }

local inventory = {}

local function draw_row(hero: types.Hero, row: number)
	ui.panel({ direction = "row", gap = 8 }, function()
		for index = (row - 1) * pack.COLUMNS + 1, row * pack.COLUMNS do
			local slot = hero.slots[index]
			ui.button({
				drag = if slot.kind then index else nil,
				drop = "move_item",
				value = index,
				focus = index == hero.selected,
				style = { width = SLOT, height = SLOT, corner = 9 },
			}, function()
				theme.stack(slot, SLOT)
			end)
		end
	end)
end

local function draw_slots(hero: types.Hero)
	ui.label("At hand", CAPTION)
	draw_row(hero, 1)
	ui.label("Stowed", CAPTION)
	for row = 2, pack.ROWS do
		draw_row(hero, row)
	end
	ui.button {
		text = "Drag here to leave behind",
		drop = "discard_item",
		style = { text_size = 17, color = theme.FADED },
	}
end

local function draw_notes(hero: types.Hero)
	ui.label("Notes", CAPTION)
	for name, kind in items.KINDS do
		local is_carried = pack.find(hero.slots, name) ~= nil
		ui.panel({ direction = "row", gap = 12, opacity = if is_carried then 1 else 0.35 }, function()
			theme.icon(name, { width = 44 })
			ui.panel({ gap = 0, width = 210 }, function()
				ui.label(kind.title, { color = theme.GOLD, text_size = 19 })
				ui.label(kind.about, { text_size = 15 })
			end)
		end)
	end
end

function inventory.draw(hero: types.Hero, player: Player)
	theme.board("Pack", function()
		ui.panel({ direction = "row", gap = 32, align = "fill" }, function()
			ui.panel({}, function()
				draw_slots(hero)
			end)
			ui.panel({ justify = "fill" }, function()
				draw_notes(hero)
			end)
		end)
		ui.panel({ direction = "row", justify = "fill" }, function()
			ui.label(
				if ui.uses_gamepad()
					then "X lifts an item, and puts it down"
					else "Drag items, or lift and place them with Space",
				CAPTION
			)
			theme.hint(player, "pack", "Close")
		end)
	end)
end

return inventory
