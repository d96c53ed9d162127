--!strict
-- A match of tag. Each second on the pier scores a point for all but whoever is "it".

local driving = require("driving")
local effects = require("effects")
local hero = require("hero")
local kit = require("kit")
local party = require("party")
local scores = require("./scores")
local types = require("types")

local TICKS = { head_start = 4 * 60, chase = 45 * 60, rest = 4 * 60, over = 9 * 60 }
-- Long enough to find cover, so that "it" is not handed straight back.
local SAFE_TICKS = 150

local rules = { ROUNDS = 3 }

function rules.can_start(state: types.State): boolean
	return not state.tag and not state.shot and party.count(state) >= 2
end

function rules.is_safe(match: types.Match, id: number): boolean
	return match.safe_id == id and match.safe_ticks > 0
end

-- "It" counts to four while the others run.
function rules.must_wait(match: types.Match, id: number): boolean
	return match.phase == "head_start" and match.it == id
end

function rules.is_armed(match: types.Match, id: number): boolean
	return match.phase == "chase" and match.it == id
end

function rules.pass(match: types.Match, to_id: number)
	scores.of(match, match.it).tags += 1
	match.safe_id, match.safe_ticks, match.it = match.it, SAFE_TICKS, to_id
end

local function enter(match: types.Match, phase: types.MatchPhase)
	match.phase, match.ticks_left = phase, TICKS[phase]
	sound.play { file = "assets/whistle.wav", volume = 0.6, pitch = if phase == "chase" then 1 else 0.8 }
end

local function line_up(state: types.State)
	local place = 0
	for _, figure in state.heroes do
		if figure.car then
			driving.get_out(figure, figure.car)
		end
		place += 1
		figure.body.position, figure.body.rotation = kit.start(place), rotation {}
		figure.body.velocity = vector.zero
		figure.is_aiming = true
		hero.face_forward(figure)
	end
end

function rules.start(state: types.State, first_id: number)
	if rules.can_start(state) and state.heroes[first_id] then
		local match: types.Match =
			{ phase = "head_start", ticks_left = 0, round = 1, it = first_id, safe_ticks = 0, scores = {} }
		state.tag = match
		enter(match, "head_start")
		line_up(state)
	end
end

function rules.stop(state: types.State)
	state.tag = nil
	for _, figure in state.heroes do
		figure.is_aiming = false
		hero.aim_camera(figure)
	end
	events.emit("tag_ended", nil)
end

local function next_phase(state: types.State, match: types.Match)
	if match.phase == "head_start" then
		enter(match, "chase")
	elseif match.phase == "chase" and match.round < rules.ROUNDS then
		enter(match, "rest")
	elseif match.phase == "chase" then
		enter(match, "over")
		for _, id in scores.leaders(state, match) do
			effects.confetti(state.heroes[id].body.position + vector.create(0, 2, 0))
		end
	elseif match.phase == "rest" then
		-- The leader starts as "it", which keeps a match close.
		match.round, match.it, match.safe_ticks = match.round + 1, scores.ranked(state, match)[1].id, 0
		enter(match, "head_start")
		line_up(state)
	else
		rules.stop(state)
	end
end

function rules.tick(state: types.State, match: types.Match)
	if party.count(state) < 2 then
		rules.stop(state)
		state.notice = { text = "Tag needs two players", tick = time.tick }
		return
	elseif not state.heroes[match.it] then
		match.it, match.safe_ticks = scores.ranked(state, match)[1].id, 0
	end
	match.ticks_left -= 1
	match.safe_ticks = math.max(match.safe_ticks - 1, 0)
	if match.phase == "chase" then
		for id, figure in state.heroes do
			if id ~= match.it and kit.is_on_pier(figure.body.position) then
				scores.of(match, id).free_ticks += 1
			end
		end
	end
	if match.ticks_left <= 0 then
		next_phase(state, match)
	end
end

return rules
