--!strict
-- The shape of `state`, which holds all that changes.

export type Hero = {
	player: Player,
	body: Entity,
	car: Entity?,
	is_first_person: boolean,
	-- In a match, the camera looks over the shoulder.
	is_aiming: boolean,
	mark: { kind: string, entity: Entity }?,
}

export type Shot = { at: Position, yaw_deg: number, pitch_deg: number }

-- `typed` is what is in the page's text box.
export type Menu = { page: string, typed: string }

export type Score = { free_ticks: number, tags: number }

export type MatchPhase = "head_start" | "chase" | "rest" | "over"

-- A match of tag. Its numbers for players are their ids.
export type Match = {
	phase: MatchPhase,
	ticks_left: number,
	round: number,
	it: number,
	-- Who was "it" last, and how much longer they cannot be tagged.
	safe_id: number?,
	safe_ticks: number,
	scores: { [number]: Score },
}

export type Line = { who: string?, text: string, tick: number }

-- What one screen keeps for itself.
export type View = { chat: { Line }? }

export type State = {
	phase: "opening" | "playing" | "finale" | "won",
	-- By player id.
	heroes: { [number]: Hero },
	menus: { [number]: Menu },
	-- They outlast a visit, for those who come back.
	names: { [number]: string },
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
	tag: Match?,
	notice: { text: string, tick: number }?,
}

return {}
