--!strict
-- A scene file gives each its own `platform.path`.

return {
	tags = "raft",
	sprite = "assets/raft.png",
	pivot = vector.create(0.5, 1),
	one_way = true,
}
