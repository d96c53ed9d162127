--!strict
-- The level's node `blueprint_key` gives it its mesh and its place.

return {
	solid = false,
	tags = "key",
	behaviour = "behaviours/treasure",
}
