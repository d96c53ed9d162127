--!strict
-- Tag, in a split screen and over a poor network.

local beam = require("tag/beam")
local bot = require("./support/bot")
local kit = require("kit")
local pad = require("tag/pad")
local types = require("types")

local POOR = { delay_ms = 150, jitter_ms = 10, loss = 0.05 }
local CHEST = vector.create(0, 1.1, 0)
-- Look angles add to this, which the line-up sets.
local START_PITCH_DEG = -12

-- `first_id` starts it from the pad, and so is "it". They stand on open tarmac, ten metres from the other.
local function start(state: types.State, first_id: number, other_id: number): types.Match
	state.heroes[first_id].body.position = pad.AT
	test.step(30)
	test.press("use", first_id)
	test.step_until(function()
		return state.tag ~= nil and state.tag.phase == "chase"
	end)
	state.heroes[first_id].body.position = kit.at(20, 0, 6)
	state.heroes[other_id].body.position = kit.at(20, 0, -4)
	test.step(40)
	return state.tag :: types.Match
end

local function start_split(state: types.State): types.Match
	bot.begin(state)
	test.hold("joined", 1, 2)
	test.step()
	return start(state, 1, 2)
end

local function aim(state: types.State, id: number, at: Position)
	local turn = rotation { toward = at - state.heroes[id].player.camera.position }
	test.hold("look_yaw", turn.yaw_deg, id)
	test.hold("look_pitch", turn.pitch_deg - START_PITCH_DEG, id)
end

-- The camera swings as it turns, so it takes a few goes.
local function shoot(state: types.State, id: number, target_id: number)
	for _ = 1, 8 do
		aim(state, id, state.heroes[target_id].body.position + CHEST)
		test.step()
	end
	test.press("fire", id)
end

local tests = {}

function tests.it_takes_two(state: types.State)
	bot.begin(state).position = pad.AT
	test.press("use")
	test.step(2)
	assert(not state.tag, "nobody should play alone")
	test.hold("joined", 1, 2)
	test.press("pause")
	test.click("Play tag")
	test.step()
	test.expect_text("You are it!")
	test.hold("joined", 0, 2)
	test.step(2)
	assert(not state.tag and not state.heroes[1].mark, "the match should end with the second player")
end

function tests.a_hit_passes_it_on_and_cannot_come_straight_back(state: types.State)
	local match = start_split(state)
	shoot(state, 1, 2)
	test.expect(match.it, 2)
	shoot(state, 2, 1)
	test.expect(match.it, 2)
	test.step(150)
	shoot(state, 2, 1)
	test.expect(match.it, 1)
end

function tests.a_wall_stops_the_beam_and_it_must_recharge(state: types.State)
	local match = start_split(state)
	local wall = kit.block(kit.at(20, 1.5, 0), vector.create(6, 3, 0.2), "#ffffff")
	shoot(state, 1, 2)
	wall:despawn()
	shoot(state, 1, 2)
	test.expect(match.it, 1)
	test.step(beam.COOLDOWN_TICKS)
	shoot(state, 1, 2)
	test.expect(match.it, 2)
end

function tests.whoever_was_free_longest_wins(state: types.State)
	local match = start_split(state)
	for round, free_ticks in { 300, 60, 60 } do
		test.step_until(function()
			return match.round == round and match.phase == "chase"
		end)
		-- The leader starts each later round as "it".
		test.expect(match.it, if round == 1 then 1 else 2)
		match.ticks_left = free_ticks
		test.step(free_ticks)
	end
	test.expect_text("Player 2 wins!")
	test.step_until(function()
		return not state.tag
	end)
	test.expect_text("0 of 9")
end

-- The host runs across the guest's view. The guest fires when their crosshair is `lead_m` ahead of what they see.
local function shoot_at_runner(state: types.State, lead_m: number): boolean
	local runner = bot.begin(state)
	local guest = test.connect(POOR)
	local match = start(state, guest, 1)
	local mark = kit.at(20, 0, -4)
	for _ = 1, 4 do
		aim(state, guest, mark + CHEST)
		test.step(20)
	end
	runner.position = kit.at(15, 0, -4)
	test.step(40)
	test.hold("run", 1)
	test.hold("right", 1)
	test.step_until(function()
		return test.client(guest).positions[runner].x + lead_m > mark.x - 0.1
	end)
	local behind_m = runner.position.x - test.client(guest).positions[runner].x
	assert(behind_m > 1, "the picture should be well behind the truth")
	test.press("fire", guest)
	local guess = test.client(guest).state.tag.it
	test.step(40)
	test.expect(guess, match.it)
	return match.it == 1
end

function tests.a_beam_aimed_where_a_guest_sees_a_runner_tags_them(state: types.State)
	assert(shoot_at_runner(state, 0), "it should hit")
end

function tests.a_beam_aimed_where_the_runner_really_is_misses(state: types.State)
	assert(not shoot_at_runner(state, 1.5), "it should miss")
end

function tests.a_late_joiner_takes_part_and_it_outlives_a_leaver(state: types.State)
	bot.begin(state)
	local first = test.connect(POOR)
	local match = start(state, first, 1)
	local late = test.connect(POOR)
	test.step(90)
	local figure = state.heroes[late]
	assert(figure.player.camera.position:distance(figure.body.position) < 6, "their camera should follow")
	assert(match.scores[late].free_ticks >= 90, "they should score")
	assert(table.find(test.client(late).texts, `Player {first} is it. Run!`), "they should be told")
	test.disconnect(first)
	test.step(2)
	test.expect(match.it, 1)
end

return tests
