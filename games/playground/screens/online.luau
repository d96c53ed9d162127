--!strict
-- The menu's page for hosting, finding, joining and leaving games.

local names = require("names")
local palette = require("palette")
local party = require("party")
local theme = require("./theme")
local types = require("types")

local MOST_GAMES = 4
local CAPTION: Style = { text_size = 16, color = theme.FAINT }

local online = { MAX_CHARS = 100 }

-- The engine runs these calls only at this player's own machine.
function online.control(state: types.State, player: Player, open: types.Menu)
	local keys = player.input
	local typed, address = keys.sent("address"), keys.sent("connect")
	if type(typed) == "string" then
		open.typed = typed
	end
	if keys.pressed("host") or keys.pressed("host_open") then
		net.host { title = `{names.of(state, player.id)}'s pier`, open = keys.pressed("host_open") }
	elseif type(address) == "string" and address:match("%S") then
		net.join { address = address }
	elseif keys.pressed("disconnect") then
		net.leave()
	end
end

local function draw_games()
	ui.label("Games nearby", CAPTION)
	local games = net.games()
	for index = 1, math.min(#games, MOST_GAMES) do
		local found = games[index]
		ui.button {
			text = `{found.title}  ·  {found.players} playing{if found.has_password
				then "  ·  locked"
				else ""}`,
			action = "connect",
			value = found.address,
		}
	end
	if #games == 0 then
		ui.label("Looking…", { align = "center", padding = 9 })
	end
end

local function draw_alone(open: types.Menu)
	ui.label("Host this game", CAPTION)
	ui.panel({ direction = "row", text_size = 17 }, function()
		ui.button { text = "On this machine", action = "host", style = { grow = true } }
		ui.button { text = "Open to the network", action = "host_open", style = { grow = true } }
	end)
	draw_games()
	ui.panel({ direction = "row" }, function()
		ui.text_box {
			action = "address",
			submit = "connect",
			text = open.typed,
			hint = "Address or code",
			max_chars = online.MAX_CHARS,
			style = { grow = true },
		}
		ui.button { text = "Join", action = "connect", value = open.typed, enabled = open.typed ~= "" }
	end)
end

local function describe(status: NetworkStatus): string
	if status.role == "host" then
		return `Hosting at {status.address or "…"}{if status.code then `, code {status.code}` else ""}`
	elseif status.role == "guest" then
		return `Joined {status.address or "a game"}  ·  {math.round(status.ping_ms or 0)} ms`
	end
	return if status.role == "joining" then "Joining…" else "Not connected"
end

function online.draw(state: types.State, open: types.Menu)
	local status = net.status()
	ui.label(describe(status), { align = "center" })
	if status.error then
		ui.label(status.error, { align = "center", text_size = 16, color = palette.coral })
	end
	if status.role == "alone" then
		draw_alone(open)
	elseif status.role == "joining" then
		ui.button { text = "Cancel", action = "disconnect" }
	else
		ui.label(`{party.count(state)} on the pier`, { align = "center", color = theme.FAINT })
		ui.button { text = if status.role == "host" then "Stop hosting" else "Leave", action = "disconnect" }
	end
	ui.button { text = "Done", action = "page", value = "main", focus = true }
end

return online
