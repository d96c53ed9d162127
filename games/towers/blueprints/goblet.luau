--!strict
-- The level has five nodes whose `blueprint` property names this.

return {
	solid = false,
	tags = "goblet",
	behaviour = "behaviours/treasure",
}
