--!strict
-- What there is to do. All players share one list, and finishing it sends the event `won`.

local types = require("./types")

export type Challenge = { id: string, text: string, goal: number }

local ALL: { Challenge } = {
	{ id = "goal", text = "Push a ball into the goal", goal = 1 },
	{ id = "box", text = "Touch the magic box", goal = 1 },
	{ id = "dummy", text = "Run into the dummy", goal = 1 },
	{ id = "turntable", text = "Ride a whole turn", goal = 1 },
	{ id = "den", text = "Crawl into the den", goal = 1 },
	{ id = "bridge", text = "Cross the bridge", goal = 1 },
	{ id = "dive", text = "Dive in the pool", goal = 1 },
	{ id = "lift", text = "Take the lift", goal = 1 },
	{ id = "hoops", text = "Drive through the hoops", goal = 3 },
}

local challenges = { ALL = ALL }

function challenges.is_done(state: types.State, challenge: Challenge): boolean
	return (state.progress[challenge.id] or 0) >= challenge.goal
end

function challenges.count_done(state: types.State): number
	local count = 0
	for _, challenge in ALL do
		count += if challenges.is_done(state, challenge) then 1 else 0
	end
	return count
end

function challenges.advance(state: types.State, id: string)
	for _, challenge in ALL do
		if challenge.id == id and not challenges.is_done(state, challenge) then
			state.progress[id] = (state.progress[id] or 0) + 1
			if challenges.is_done(state, challenge) then
				state.notice = { text = `{challenge.text}: done!`, tick = time.tick }
			end
			if challenges.count_done(state) == #ALL then
				events.emit("won", nil)
			end
		end
	end
end

return challenges
