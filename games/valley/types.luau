--!strict
-- The shape of all that a save holds.

-- An empty slot has no kind.
export type Slot = { kind: string?, count: number }

-- Something that takes the hero's hands for a moment.
export type Act = {
	name: "swing" | "eat" | "kindle" | "dig" | "pile",
	ticks: number,
	has_landed: boolean?,
	slot: Slot,
	cairn: Cairn?,
}

-- The `data` of a player's entity.
export type Hero = {
	hearts: number,
	slots: { Slot },
	selected: number,
	held: Entity?,
	act: Act?,
	screen: ("pack" | "menu" | "company")?,
	-- As typed, of a game to join.
	address: string?,
	arrived_s: number?,
	notice: { text: string, until_tick: number }?,
	was_swimming: boolean,
	airborne_ticks: number,
	-- How much of the view is red, and black, from 0 to 1.
	pain: number,
	darkness: number,
}

-- What is kept of a player who has left.
export type Absence = { at: Position?, hearts: number?, yaw_deg: number, slots: { Slot }, selected: number }

export type Cairn = { stones: Entity, flame: Entity? }

-- Wolves that have not come out yet.
export type Den = { at: Position, wolves: number }

export type State = {
	heroes: { [number]: Entity },
	away: { [number]: Absence },
	cairns: { Cairn },
	dens: { Den },
	-- The square metres that have been dug or piled, by "x,z".
	bare: { [string]: boolean },
	lit: number,
	last_lit: Cairn?,
	-- From 0, the afternoon, to 1, just after sunset.
	dusk: number,
	finished_tick: number?,
	-- Without the time spent in menus.
	finished_s: number?,
}

return {}
