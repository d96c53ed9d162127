--!strict
-- Conversations. An entity with the tag `talker` has one, and its `data` holds:
--   talk       the conversation's module
--   prompt     what the button offers, within `earshot_m`
--   face       where the camera looks, from the entity; without it, the camera stays
--   voice      the pitch of its chirp; without it, it is silent

local shots = require("./shots")
local turning = require("../insects/turning")
local types = require("../types")

type State = types.State

local talking = {}

function talking.begin(state: State, talker: Entity)
	state.listener = talker
	local face: vector? = talker.data.face
	if face then
		-- An insect turns to the hero as it talks, and its face will be there.
		local way = (state.hero.position - talker.position) * vector.create(1, 0, 1)
		local turns = talker.data.turns_to_talk and vector.magnitude(way) > 0.1
		local turn = if turns then rotation { toward = way } else talker.rotation
		shots.converse(state.hero, talker.position + turn * face)
	end
	dialogue.start { module = talker.data.talk, with = talker }
end

function talking.tick(state: State)
	local line, talker = dialogue.line, state.listener
	if not line or not talker then
		return
	end
	if talker.data.face then
		turning.toward(state.hero, talker.position - state.hero.position, 0.1)
	end
	if line.text ~= state.voiced and line.speaker and talker.data.voice then
		sound.play {
			file = "assets/sounds/chirp.wav",
			pitch = talker.data.voice * (0.92 + 0.16 * math.random()),
		}
	end
	state.voiced = line.text
	if (input.pressed("use") or input.pressed("jump")) and #line.choices == 0 and line.ticks > 0 then
		dialogue.advance()
	end
end

function talking.finish(state: State)
	local talker = state.listener
	state.listener, state.voiced = nil, nil
	if state.phase == "playing" and talker and talker.data.face then
		shots.back()
	end
end

return talking
