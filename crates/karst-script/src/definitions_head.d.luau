--- Luau's own type, declared again with its operators.
declare extern type vector with
	x: number
	y: number
	z: number
	function __add(self, other: vector): vector
	function __sub(self, other: vector): vector
	function __mul(self, other: vector | number): vector
	function __div(self, other: vector | number): vector
	function __idiv(self, other: vector | number): vector
	function __unm(self): vector
end

declare vector: {
	create: (x: number, y: number, z: number?) -> vector,
	magnitude: (value: vector) -> number,
	normalize: (value: vector) -> vector,
	cross: (a: vector, b: vector) -> vector,
	dot: (a: vector, b: vector) -> number,
	angle: (a: vector, b: vector, axis: vector?) -> number,
	floor: (value: vector) -> vector,
	ceil: (value: vector) -> vector,
	abs: (value: vector) -> vector,
	sign: (value: vector) -> vector,
	clamp: (value: vector, min: vector, max: vector) -> vector,
	max: (vector, ...vector) -> vector,
	min: (vector, ...vector) -> vector,
	lerp: (a: vector, b: vector, share: number) -> vector,
	zero: vector,
	one: vector,
}

--- The checker's own `table` lacks these two.
declare table: typeof(table) & { freeze: <T>(value: T) -> T, clone: <T>(value: T) -> T }

--- One answer to a line of [dialogue](story.md#dialogue).
export type DialogueChoice = {
	text: string,
	when: ((...any) -> any)?,
	once: boolean?,
	call: ((...any) -> ...any)?,
	emit: string?,
	jump: string?,
}

--- It has two forms, because the checker takes an optional list's type from its first item.
export type DialogueStep = {
	speaker: string?,
	text: string,
	choices: { DialogueChoice },
	when: ((...any) -> any)?,
	call: ((...any) -> ...any)?,
	emit: string?,
	jump: string?,
} | {
	speaker: string?,
	text: string?,
	when: ((...any) -> any)?,
	call: ((...any) -> ...any)?,
	emit: string?,
	jump: string?,
}

--- What a module for `dialogue.start` returns: its nodes, by name.
export type Conversation = { [string]: { DialogueStep } }
