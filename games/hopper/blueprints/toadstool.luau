--!strict
-- Scenery that glows.

return {
sprite = "assets/toadstool.png", pivot = vector.create(0.5, 0), order = -5, children = { { at = position(0, 2.6), light = { color = "#60d8ff", range_m = 6, lumens = 900 } } },
}
