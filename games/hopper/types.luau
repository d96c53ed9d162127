--!strict
-- The shape of `state`, which holds all that changes.

export type State = {
	frog: Entity,
	-- A frog that is hurt, or at the door, is out of the player's hands.
	phase: "playing" | "hurt" | "home",
	-- The flag that the frog starts from, once it has passed one in this level.
	checkpoint: Position?,
	-- By level and cell, so that fireflies stay caught when a level starts again.
	caught: { [string]: boolean },
	fireflies: number,
	-- By level: how many it has.
	totals: { [string]: number },
	tumbles: number,
	played_ticks: number,
	level_began_s: number,
}

return {}
