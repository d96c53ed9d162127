--!strict
-- The shape of `state`, which holds all that changes.

export type State = {
	castle: Entity,
	hero: Entity,
	goal: "key" | "door" | "lever" | "beacon" | "won",
	goblets: number,
	all_goblets: number,
	-- What the hero would use now.
	target: Entity?,
	notice: { text: string, tick: number }?,
	played_ticks: number,
	-- How far the hero has come since the last footstep.
	stride_m: number,
	was_swimming: boolean,
}

return {}
