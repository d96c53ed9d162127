--!strict
-- What the buttons do. One button talks, looks, lifts and puts down, by what is at hand.

local loose = require("../world/loose")
local notice = require("../screens/notice")
local reach = require("./reach")
local site = require("../world/site")
local talking = require("../story/talking")
local types = require("../types")

type State = types.State

export type Offer = { prompt: string, talker: Entity?, block: types.Loose?, place: Position? }

local actions = {}

-- It changes nothing, so that `draw` can ask too.
function actions.offer(state: State): Offer?
	local hero, carried = state.hero, state.carried
	if not hero.on_ground and not hero.swimming then
		return nil
	elseif carried then
		local place = reach.place(state)
		return if place then { prompt = "Put it down", place = place, block = carried.block } else nil
	end
	local block = reach.block(state)
	if block then
		return { prompt = loose.KINDS[block.kind].prompt, block = block }
	end
	for _, talker in world.find { tag = "talker", near = hero.position, within_m = 14 } do
		if talker.position:distance(hero.position) < talker.data.earshot_m then
			return { prompt = talker.data.prompt, talker = talker }
		end
	end
	return nil
end

local function accept(state: State, offer: Offer)
	if offer.talker then
		talking.begin(state, offer.talker)
	elseif offer.block and offer.place then
		loose.put(state, offer.block, offer.place)
	elseif offer.block then
		loose.lift(state, offer.block)
	end
end

function actions.tick(state: State)
	local carried, offer = state.carried, actions.offer(state)
	if carried and not site.holds(carried.block.site, state.hero.position) then
		loose.tidy(state, carried.block.site)
		notice.say(state, "The ants take it back. Everything has its place.")
	elseif input.pressed("tidy") and loose.strays(state)[1] then
		loose.tidy(state, loose.strays(state)[1].site)
	elseif input.pressed("ask") then
		talking.begin(state, state.cast.glim)
	elseif offer and input.pressed("use") then
		accept(state, offer)
	elseif offer and offer.block then
		state.marker.position = (offer.place or offer.block.at) + vector.create(0, 0.5, 0)
		state.marker.visible = true
	end
end

return actions
