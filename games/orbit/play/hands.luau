--!strict
-- What the player points at, and what they have chosen from the numbered list on the screen.

local types = require("types")

local AIM_SPEED, AIM_REACH = 12, vector.create(20, 10)
local SLOTS = { "slot_1", "slot_2", "slot_3", "slot_4", "slot_5", "slot_6", "slot_7" }

local hands = {}

-- The mouse points, until a stick or the keys move the cursor instead. It then keeps its offset from
-- `origin`.
function hands.aim(cursor: types.Cursor, origin: Position, dt: number)
	local mouse = vector.create(input.axis("pointer_x"), input.axis("pointer_y"))
	local push = vector.create(input.axis("aim_right"), input.axis("aim_up"))
	if mouse ~= cursor.mouse then
		cursor.mouse, cursor.offset = mouse, nil
	elseif push ~= vector.zero then
		local offset = (cursor.offset or vector.zero) + push * AIM_SPEED * dt
		cursor.offset = vector.max(vector.min(offset, AIM_REACH), -AIM_REACH)
	end
	cursor.at = if cursor.offset then origin + cursor.offset else camera.pointer
end

function hands.cell(cursor: types.Cursor): (number, number)
	return math.floor(cursor.at.x), math.floor(cursor.at.y)
end

-- The entry that was picked in this tick, if any. 0 is none of them.
function hands.pick(present: number, count: number): number?
	local step = (if input.pressed("next") then 1 else 0) - (if input.pressed("previous") then 1 else 0)
	if step ~= 0 then
		return (present + step) % (count + 1)
	elseif input.pressed("cancel") then
		return 0
	end
	for slot = 1, math.min(count, #SLOTS) do
		if input.pressed(SLOTS[slot]) then
			return if slot == present then 0 else slot
		end
	end
	return nil
end

function hands.pick_tool(state: types.State, tools: { string })
	local slot = hands.pick(table.find(tools, state.tool or "") or 0, #tools)
	if slot then
		state.tool = tools[slot]
		sound.play { file = "assets/click.wav" }
	end
end

return hands
