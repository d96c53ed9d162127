--!strict
-- The colours that the park and the screens share.

return table.freeze {
	coral = "#f0604d",
	gold = "#ffc233",
	teal = "#1fb5a8",
	blue = "#3a86e0",
	violet = "#8f6be8",
	beam = "#f5286e",
	cream = "#f6efe0",
	navy = "#1c2b4a",
}
