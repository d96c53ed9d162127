--!strict
-- What a client does ahead of its server, and the hook that hears from it.

type Table = { [any]: any }
type Call = (...any) -> (any, string?)

local native: Table, prelude: Table = ...
local kept: Table = native.runtime

-- A call that `allows` refuses does nothing, and returns `blank`.
function prelude.guarded(call: Call, allows: (first: any) -> boolean, blank: any): Call
	return function(first: any, ...: any)
		if allows(first) then
			return call(first, ...)
		end
		return blank
	end
end

-- Cooldowns run out; all else that a tick does is the server's.
function prelude.predict(rate: number)
	kept.clock = (kept.clock or 0) + rate
end

function prelude.receive(player: Player, name: string, holder: Table)
	prelude.run("receive", prelude.view_of(player), name, holder[1])
end
