--!strict
-- Small sums for smooth motion.

local ease = {}

-- From 0 at `from` to 1 at `to`, with level ends.
function ease.step(value: number, from: number, to: number): number
	local share = math.clamp((value - from) / (to - from), 0, 1)
	return share * share * (3 - 2 * share)
end

-- The share of a gap to close in `dt`, so as to close two thirds of it in 1 / `rate` seconds.
function ease.share(rate: number, dt: number): number
	return 1 - math.exp(-rate * dt)
end

-- The shorter way round a lap.
function ease.wrapped(offset: number, lap: number): number
	return (offset + lap / 2) % lap - lap / 2
end

return ease
