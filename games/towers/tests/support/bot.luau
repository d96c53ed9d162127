--!strict
-- Plays as a player does: it turns the view, and walks forward.

local types = require("types")

local bot = {}

local turned_deg = 0

function bot.face(way: vector)
	local turn = rotation({ toward = camera.heading(0, 1) }):inverse() * rotation { toward = way }
	turned_deg += turn.yaw_deg
	test.hold("look_yaw", turned_deg)
end

-- Goes to each place in turn. They are given as x and z; the ground decides the height.
function bot.walk(state: types.State, route: { { number } })
	for _, place in route do
		local deadline = time.tick + 600
		while true do
			local at = state.hero.position
			local way = position(place[1], at.y, place[2]) - at
			if vector.magnitude(way) < 0.3 then
				break
			end
			assert(time.tick < deadline, `stuck at {at}, on the way to {place[1]}, {place[2]}`)
			bot.face(way)
			test.hold("forward", math.min(vector.magnitude(way), 1))
			test.step()
		end
	end
	test.hold("forward", 0)
end

-- Walks straight on for two seconds, whatever is in the way.
function bot.push(way: vector)
	bot.face(way)
	test.hold("forward", 1)
	test.step(120)
	test.hold("forward", 0)
end

return bot
