--!strict
-- Scenery that glows.

return {
	sprite = "assets/toadstool.png",
	pivot = vector.create(0.5, 0),
	order = -5,
	children = { { at = position(0, 2.6), light = { color = "#40d0e0", range_m = 5, lumens = 500 } } },
}
