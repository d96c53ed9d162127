--!strict
-- Opens and closes the pack and the menu, and does what their widgets ask for.

local hands = require("./hands")
local notice = require("./notice")
local pack = require("../pack")
local types = require("../types")

local screens = {}

screens.SAVE_SLOT = "camp"
screens.VOLUMES = { "music", "effects" }

local function click()
	sound.play { file = "assets/click.wav" }
end

local function arrange_pack(entity: Entity, hero: types.Hero, controls: Input)
	local moved = hero.slots[tonumber(controls.sent("move_item")) or 0]
	local target = hero.slots[controls.axis("move_item.2")]
	if moved and target then
		pack.move(moved, target)
		click()
	end
	local discarded = hero.slots[tonumber(controls.sent("discard_item")) or 0]
	if discarded then
		hands.drop(entity, discarded, discarded.count)
	end
end

local function obey_menu(hero: types.Hero, controls: Input)
	for _, group in screens.VOLUMES do
		local volume = tonumber(controls.sent(`volume_{group}`))
		if volume then
			sound.set_volume(group, volume)
			click()
		end
	end
	local choice = controls.sent("choose")
	if not choice then
		return
	end
	-- Closed first, so that a save does not open on the menu.
	hero.screen = nil
	click()
	if choice == "save" then
		app.save { slot = screens.SAVE_SLOT }
		notice.give(hero, "Your place is saved")
	elseif choice == "load" then
		app.load(screens.SAVE_SLOT)
	elseif choice == "new" then
		app.new_game()
	elseif choice == "quit" then
		app.quit()
	end
end

-- Returns whether a screen had this tick's input.
function screens.control(entity: Entity, controls: Input): boolean
	local hero = entity.data :: types.Hero
	local before = hero.screen
	if before and (controls.pressed("menu") or controls.pressed("back")) then
		hero.screen = nil
	elseif controls.pressed("menu") then
		hero.screen = "menu"
	elseif controls.pressed("pack") and before ~= "menu" and hero.hearts > 0 then
		-- An act holds on to a slot, whose contents may now be moved.
		hero.screen, hero.act = if before then nil else "pack", nil
	end
	if hero.screen ~= before then
		click()
	elseif before == "pack" then
		arrange_pack(entity, hero, controls)
	elseif before == "menu" then
		obey_menu(hero, controls)
	end
	return before ~= nil or hero.screen ~= nil
end

return screens
