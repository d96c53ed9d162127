--!strict
-- What `state` holds. What the player has done is not here, but in the journal.

-- A room, with axes of its own.
export type Site = {
	name: string,
	-- The middle of its floor.
	origin: Position,
	-- Toward its way on, or in a dead end, away from its door.
	ahead: vector,
	-- From its middle to its nearest wall, and to the door or the wall that is ahead.
	radius_m: number,
	length_m: number,
	height_m: number,
	doors: { Position },
}

-- A block that can be carried. Its places are the middles of blocks' floors.
export type Loose = { kind: string, site: Site, home: Position, at: Position }

export type State = {
	phase: "title" | "waking" | "playing" | "leaving" | "ended",
	hero: Entity,
	-- The insects that the story names.
	cast: { [string]: Entity },
	sites: { [string]: Site },
	loose: { Loose },
	carried: { block: Loose, picture: Entity }?,
	marker: Entity,
	-- Whom the hero is talking to, and the last line that was given a voice.
	listener: Entity?,
	voiced: string?,
	notice: { text: string, until_s: number }?,
	veil: { opacity: number, color: string },
	is_reading: boolean,
	has_walked: boolean,
}

return {}
