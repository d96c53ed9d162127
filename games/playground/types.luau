--!strict
-- The shape of `state`, which holds all that changes.

export type Hero = {
	player: Player,
	body: Entity,
	car: Entity?,
	is_first_person: boolean,
}

export type Shot = { at: Position, yaw_deg: number, pitch_deg: number }

export type Menu = { player_id: number, page: string }

export type State = {
	phase: "opening" | "playing" | "finale" | "won",
	-- By player id.
	heroes: { [number]: Hero },
	-- By challenge id.
	progress: { [string]: number },
	played_ticks: number,
	is_record: boolean?,
	-- From 0, by day, to 1.
	darkness: number,
	is_night: boolean,
	lights: { Entity },
	-- While a cutscene has the cameras: where they are, and its sequence.
	shot: Shot?,
	cutscene: number?,
	menu: Menu?,
	notice: { text: string, tick: number }?,
}

return {}
