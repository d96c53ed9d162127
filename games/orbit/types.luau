--!strict
-- The shape of `state`, which holds all that changes.

local works = require("./factory/works")

export type Tally = works.Tally

-- Something in a workshop. `way` counts quarter turns anticlockwise from east.
export type Piece = {
	kind: string,
	x: number,
	y: number,
	way: number,
	node: number,
	-- For a belt: 0 is straight, 1 is fed from its left and 2 from its right.
	bend: number,
	is_dead_end: boolean,
}

export type Room = { space: string, grid: number, pieces: { Piece }, inlets: { number }, depot: number }

export type Cable = { node: number, to: Site, inlet: number }

-- Something on a planet, by its bottom left tile. `x` is within the first lap.
export type Site = {
	kind: string,
	x: number,
	y: number,
	body: Entity,
	-- A drill has these two, and a workshop the third.
	node: number?,
	cable: Cable?,
	room: Room?,
}

export type Base = { planet: Planet, grid: number, sites: { Site } }

-- Where the ship is to land.
export type Course = { planet: Planet, x: number }

export type Ship = {
	body: Entity,
	flame: Entity,
	roar: number,
	velocity: vector,
	heading_deg: number,
	thrust: number,
	fuel: number,
	is_landed: boolean,
	-- A launch is paid for on reaching space, so a hop is free.
	owes_fuel: boolean,
	-- Where it would stand on the ground below, and the same smoothed.
	rest_y: number,
	floor_y: number,
	course: Course?,
}

-- The camera in flight. `lead` goes from the ship to the middle of the picture.
export type Shot = { rise_m: number, lead: vector, roll_deg: number }

export type Cursor = { at: Position, mouse: vector, offset: vector? }

export type State = {
	phase: "title" | "playing" | "ending" | "won",
	factory: works.Factory,
	pack: Tally,
	dug: Tally,

	home: Course,
	-- The nearest first.
	systems: { StarSystem },
	-- By planet id: those that have a space, those that are built on, and the columns whose trees are gone.
	loaded: { [string]: Planet },
	bases: { [string]: Base },
	felled: { [string]: { [number]: boolean } },
	outcrops: { [string]: Position },

	-- There is no planet in open space, and no hero aboard the ship.
	planet: Planet?,
	hero: Entity?,
	workshop: Site?,
	ship: Ship,
	shot: Shot,

	cursor: Cursor,
	tool: string?,
	way: number,
	digging: { x: number, y: number, ticks: number, needs: number }?,
	last_belt: Piece?,
	choosing: Piece?,
	hum: number?,

	goal: number,
	launches: number,
	played_ticks: number,
	beacon: Site?,
	ending_ticks: number,
	notice: { text: string, tick: number }?,
	gains: { { item: number, count: number, tick: number } },
}

return {}
