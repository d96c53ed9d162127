--!strict
-- `karst test` runs each of these in a new game, with no window.

type State = { hero: Entity, score: number }

-- Steers by the same actions as a player's keys, and jumps if the coin is high up.
local function collect(hero: Entity, coin: Entity)
	while coin.exists do
		local way = coin.position - hero.position
		test.hold("right", math.clamp(way.x, -1, 1))
		test.hold("forward", math.clamp(-way.z, -1, 1))
		test.hold("jump", if way.y > 1.5 and hero.on_ground then 1 else 0)
		test.step()
		assert(time.elapsed_s < 30, "the hero is stuck")
	end
end

local tests = {}

function tests.walking_into_a_coin_collects_it(state: State)
	test.hold("forward", 1)
	test.step(60)
	test.expect(state.score, 1)
end

function tests.the_ball_can_be_pushed()
	local ball = world.find({ name = "ball" })[1]
	local before = ball.position
	test.hold("right", 1)
	test.hold("forward", 1)
	test.step(90)
	assert(ball.position:distance(before) > 0.5, "the ball should have rolled away")
end

function tests.the_game_can_be_won_and_played_again(state: State)
	for _, coin in world.find { tag = "coin" } do
		collect(state.hero, coin)
	end
	test.expect_text("You win!")
	test.click("Play again")
	test.expect(state.score, 0)
end

return tests
