--!strict
type State = { primes: { number } }

local game = {}

function game.start(state: State)
	state.primes = primes.below(400)
	terrain.generate { preset = "flat" }
	for _, prime in state.primes do
		local at = position(prime % 20 - 10, 0.5, -5 - prime // 20)
		world.spawn { shape = "box", size_m = 0.9, at = at, color = "#e8b04a" }
	end
	camera.set { at = position(0, 12, 4), pitch_deg = -35 }
end

function game.tick(state: State)
	if time.tick == 0 then
		primes.announce(`{#state.primes} primes`)
	end
end

return game
