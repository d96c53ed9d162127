--!strict
-- Opens and closes the pack and the menu, and does what their widgets ask for.

local hands = require("./hands")
local notice = require("./notice")
local pack = require("../pack")
local types = require("../types")

local screens = {}

screens.SAVE_SLOT = "camp"
screens.VOLUMES = { "music", "effects" }
screens.ADDRESS_CHARS = 100

-- From the hero, or every player in the valley would hear it.
local function click(entity: Entity)
	sound.play { file = "assets/click.wav", entity = entity, range_m = 20 }
end

local function arrange_pack(entity: Entity, hero: types.Hero, controls: Input)
	local moved = hero.slots[tonumber(controls.sent("move_item")) or 0]
	local target = hero.slots[controls.axis("move_item.2")]
	if moved and target then
		pack.move(moved, target)
		click(entity)
	end
	local discarded = hero.slots[tonumber(controls.sent("discard_item")) or 0]
	if discarded then
		hands.drop(entity, discarded, discarded.count)
	end
end

local function obey_menu(entity: Entity, hero: types.Hero, player: Player)
	local controls = player.input
	for _, group in screens.VOLUMES do
		local volume = tonumber(controls.sent(`volume_{group}`))
		if volume then
			sound.set_volume(group, volume)
			click(entity)
		end
	end
	local choice = controls.sent("choose")
	if not choice then
		return
	end
	-- Closed first, so that a save does not open on the menu.
	hero.screen = nil
	click(entity)
	if choice == "company" then
		hero.screen = "company"
	elseif choice == "settings" then
		app.open_menu()
	elseif choice == "quit" then
		app.quit()
	elseif net.is_remote(player) then
		-- The rest would change the game for everyone.
		return
	elseif choice == "save" then
		app.save { slot = screens.SAVE_SLOT }
		notice.give(hero, "Your place is saved")
	elseif choice == "load" then
		app.load(screens.SAVE_SLOT)
	elseif choice == "new" then
		app.new_game()
	end
end

-- The engine runs these calls only at this player's own machine.
local function obey_company(hero: types.Hero, controls: Input)
	local typed, address = controls.sent("address"), controls.sent("connect")
	if type(typed) == "string" then
		hero.address = typed
	end
	if controls.pressed("host") or controls.pressed("host_open") then
		net.host { title = "The Valley", open = controls.pressed("host_open") }
	elseif type(address) == "string" and address:match("%S") then
		net.join { address = address }
	elseif controls.pressed("disconnect") then
		net.leave()
	end
end

-- Returns whether a screen had this tick's input.
function screens.control(entity: Entity, player: Player): boolean
	local hero, controls = entity.data :: types.Hero, player.input
	local before = hero.screen
	if before and (controls.pressed("menu") or controls.pressed("back")) then
		hero.screen = if before == "company" then "menu" else nil
	elseif controls.pressed("menu") then
		hero.screen = "menu"
	elseif controls.pressed("pack") and (not before or before == "pack") and hero.hearts > 0 then
		-- An act holds on to a slot, whose contents may now be moved.
		hero.screen, hero.act = if before then nil else "pack", nil
	end
	if hero.screen ~= before then
		click(entity)
	elseif before == "pack" then
		arrange_pack(entity, hero, controls)
	elseif before == "menu" then
		obey_menu(entity, hero, player)
	elseif before == "company" then
		obey_company(hero, controls)
	end
	return before ~= nil or hero.screen ~= nil
end

return screens
