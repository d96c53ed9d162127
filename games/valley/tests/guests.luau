--!strict
-- The valley with players from other machines.

local ground = require("../ground")
local items = require("../items")
local pack = require("../pack")
local stage = require("./support/stage")
local types = require("../types")

local POOR = { delay_ms = 150, jitter_ms = 10, loss = 0.05 }
-- There and back, with time for a lost packet.
local TRIP_TICKS = 40

local function arrive(state: types.State, x: number, z: number): (number, Entity, types.Hero)
	local guest = test.connect(POOR)
	local entity = state.heroes[guest]
	entity.position, entity.rotation = ground.at(x, z), rotation {}
	test.step(TRIP_TICKS)
	return guest, entity, entity.data :: types.Hero
end

local function shows(guest: number, pattern: string): boolean
	return table.concat(test.client(guest).texts, "\n"):find(pattern) ~= nil
end

local function dig(guest: number, entity: Entity): Position
	local pit = ground.under(entity.position + ground.facing(entity) * 1.7)
	test.hold("dig", 1, guest)
	test.step(200)
	test.hold("dig", 0, guest)
	test.step(2 * TRIP_TICKS)
	assert(ground.under(pit).y < pit.y - 1, "there should be a pit")
	return ground.under(pit)
end

-- A client predicts its feet on its own ground, so one that lacked the pit would be corrected without end.
local function expect_to_stand_in(pit: Position, guest: number, entity: Entity)
	local brink = entity.position
	entity.position = pit
	test.step(2 * TRIP_TICKS)
	local corrections = test.client(guest).corrections
	test.step(TRIP_TICKS)
	test.expect(test.client(guest).positions[entity], pit, 0.15)
	test.expect(test.client(guest).corrections, corrections)
	entity.position = brink
end

local tests = {}

function tests.both_guests_and_a_latecomer_get_the_dug_ground(state: types.State)
	local first, digger = arrive(state, -190, -170)
	local second, other = arrive(state, -184, -170)
	local pits = { dig(first, digger), dig(second, other) }
	expect_to_stand_in(pits[2], first, digger)
	expect_to_stand_in(pits[1], second, other)
	local late, latecomer = arrive(state, -187, -165)
	expect_to_stand_in(pits[1], late, latecomer)
end

function tests.walking_off_after_a_stroke_is_predicted(state: types.State)
	local guest = arrive(state, -190, -170)
	test.step(TRIP_TICKS)
	local corrections = test.client(guest).corrections
	test.press("dig", guest)
	test.hold("forward", -1, guest)
	test.step(90)
	local added = test.client(guest).corrections - corrections
	assert(added <= 2, `{added} corrections`)
end

function tests.a_guest_picks_up_drags_and_discards(state: types.State)
	local guest, entity, hero = arrive(state, -190, -170)
	items.place("staff", entity.position)
	test.step(TRIP_TICKS)
	test.press("interact", guest)
	test.step(TRIP_TICKS)
	assert(test.client(guest).positions[hero.held] and shows(guest, "Swing"), "they should hold it")
	test.press("pack", guest)
	test.hold("move_item.2", 15, guest)
	test.send("move_item", 1, guest)
	test.step(TRIP_TICKS)
	test.expect({ hero.slots[1].count, hero.slots[15].count }, { 0, 1 })
	test.send("discard_item", 15, guest)
	test.step(TRIP_TICKS)
	test.expect(hero.slots[15].count, 0)
	test.expect(#items.near(entity.position, 4), 1)
end

function tests.a_guest_lights_a_cairn(state: types.State)
	local guest, entity, hero = arrive(state, -190, -170)
	stage.give(hero, "firewood")
	stage.beside(entity, state.cairns[1])
	test.step(TRIP_TICKS)
	test.press("interact", guest)
	test.step(80 + TRIP_TICKS)
	assert(state.lit == 1 and shows(guest, "1 of 5 cairns lit"))
	test.expect(hero.slots[1].count, 0)
end

function tests.a_guest_cannot_pause_load_or_start_again(state: types.State)
	test.press("menu")
	test.click("Save")
	local guest, entity = arrive(state, -190, -170)
	test.press("menu")
	for _, choice in { "load", "new", "company" } do
		test.press("menu", guest)
		test.step(TRIP_TICKS)
		assert(entity.data.screen == "menu" and not time.paused)
		test.send("choose", choice, guest)
		test.step(TRIP_TICKS)
		test.expect(state.heroes[guest], entity)
	end
	assert(shows(guest, "Leave"))
end

function tests.players_kilometres_apart_dig_and_find_each_other(state: types.State)
	local guest, entity = arrive(state, -190, -170)
	local x = 3000
	while terrain.height(x, 0) < 2 or math.abs(terrain.height(x, 0) - terrain.height(x, -2)) > 0.1 do
		x += 20
	end
	entity.position = ground.at(x, 0)
	test.step(2 * TRIP_TICKS)
	expect_to_stand_in(dig(guest, entity), guest, entity)
	assert(not test.client(guest).positions[state.heroes[1]], "the host should be out of range")
	assert(shows(guest, "Player 1, %d%d%d%d+ m"))
end

function tests.a_guest_who_falls_wakes_again(state: types.State)
	local guest, entity, hero = arrive(state, -190, -170)
	hero.hearts = 1
	events.emit("bitten", vector.create(1, 0, 0), entity)
	test.step(240)
	assert(shows(guest, "You wake"))
	test.expect(test.client(guest).positions[entity], entity.position, 0.1)
end

function tests.one_who_returns_keeps_their_place_and_pack(state: types.State)
	local guest, entity, hero = arrive(state, -190, -170)
	pack.add(hero.slots, "apple", 3)
	hero.hearts = 2
	local place = entity.position
	test.disconnect(guest)
	test.expect(test.connect { returning = guest, delay_ms = 150, loss = 0.05 }, guest)
	test.step(TRIP_TICKS)
	entity = state.heroes[guest]
	test.expect(test.client(guest).positions[entity], place, 0.1)
	test.expect(entity.data.slots[1], { kind = "apple", count = 3 })
	test.expect(entity.data.hearts, 2)
end

return tests
