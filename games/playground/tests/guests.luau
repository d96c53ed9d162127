--!strict
-- The pier with players from other machines.

local bot = require("./support/bot")
local kit = require("kit")
local names = require("names")
local types = require("types")

local POOR = { delay_ms = 150, jitter_ms = 10, loss = 0.05 }
-- There and back, with time for a lost packet.
local TRIP_TICKS = 40

local function shows(guest: number, text: string): boolean
	return table.find(test.client(guest).texts, text) ~= nil
end

local tests = {}

function tests.menus_are_each_players_own_and_hold_nothing(state: types.State)
	bot.begin(state)
	test.press("pause")
	assert(time.paused, "alone, the menu should pause")
	local guest = test.connect(POOR)
	test.step(TRIP_TICKS)
	assert(not time.paused and not shows(guest, "Resume"), "the guest should be playing")
	test.press("pause", guest)
	assert(shows(guest, "Resume") and not shows(guest, "Save"), "their menu should open at once")
	test.send("page", "online", guest)
	test.step(TRIP_TICKS)
	assert(shows(guest, "Leave") and not time.paused, "they should be able to leave")
	test.expect(state.menus[1].page, "main")
end

function tests.a_guest_cannot_save_load_or_start_again(state: types.State)
	bot.begin(state)
	local guest = test.connect(POOR)
	test.press("pause", guest)
	test.press("save", guest)
	test.step(TRIP_TICKS)
	test.expect(#app.saves(), 0)
	test.press("pause")
	test.click("Save")
	state.progress.box = 1
	test.step(TRIP_TICKS)
	test.press("pause", guest)
	test.press("load", guest)
	test.press("new_game", guest)
	test.step(TRIP_TICKS)
	test.expect(state.progress.box, 1)
end

function tests.guests_stay_through_the_hosts_load_and_new_game(state: types.State)
	bot.begin(state)
	test.press("pause")
	test.click("Save")
	local guest = test.connect(POOR)
	for _, choice in { "Load", "New game" } do
		test.press("pause")
		test.click(choice)
		test.step(300)
		local body = state.heroes[guest].body
		test.expect(test.client(guest).positions[body], body.position, 0.05)
	end
end

function tests.names_and_chat_reach_everyone(state: types.State)
	bot.begin(state)
	local ada, other = test.connect(POOR), test.connect(POOR)
	test.press("pause", ada)
	test.send("name", "Ada", ada)
	test.press("pause", ada)
	test.press("chat", ada)
	test.send("draft", "Catch m", ada)
	test.step(TRIP_TICKS)
	test.expect(state.menus[ada].typed, "Catch m")
	assert(not test.client(other).state.menus[ada], "a draft should be private")
	test.send("say", "Catch me", ada)
	test.step(TRIP_TICKS)
	test.expect_text("Ada: Catch me")
	assert(shows(other, "Ada: Catch me") and shows(ada, "Ada: Catch me"), "all should hear")
	assert(shows(other, "Ada") and not names.remembered(ada), "the name should be in `state` alone")
	test.disconnect(ada)
	test.expect(names.of(state, test.connect { returning = ada }), "Ada")
end

function tests.a_guests_car_answers_at_once(state: types.State)
	bot.begin(state)
	local guest, car = test.connect(POOR), bot.named("car")
	state.heroes[guest].body.position = kit.at(12, 0, 10)
	test.step(TRIP_TICKS)
	test.press("use", guest)
	test.step(TRIP_TICKS)
	local corrections = test.client(guest).corrections
	test.hold("forward", 1, guest)
	test.step(80)
	local sight = test.client(guest)
	assert(sight.positions[car].z < car.position.z - 0.3, "the driver should be ahead of the server")
	assert(sight.corrections - corrections <= 2, `{sight.corrections - corrections} corrections`)
	test.disconnect(guest)
	assert(not car.owner and not car.data.driver, "the car should be free")
end

function tests.any_player_starts_on_the_deck(state: types.State)
	for _, id in { 1, 16, 17, 200, 1024 } do
		local hit = physics.raycast {
			from = kit.start(id) + vector.create(0, 3, 0),
			direction = vector.create(0, -1, 0),
			ignore = state.heroes[1].body,
		}
		test.expect(hit and hit.position, kit.start(id), 0.01)
	end
end

return tests
