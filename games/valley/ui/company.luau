--!strict
-- The menu's page for hosting, joining and leaving a valley.

local screens = require("../hero/screens")
local theme = require("./theme")
local types = require("../types")

local MOST_GAMES = 4
local CAPTION: Style = { text_size = 16, color = theme.FADED }

local company = {}

local function draw_alone(address: string)
	ui.label("Share this valley", CAPTION)
	ui.panel({ direction = "row" }, function()
		ui.button { text = "On this machine", action = "host", style = { grow = true } }
		ui.button { text = "Open to the network", action = "host_open", style = { grow = true } }
	end)
	ui.label("Or join another", CAPTION)
	local games = net.games()
	for index = 1, math.min(#games, MOST_GAMES) do
		local found = games[index]
		ui.button {
			text = `{found.title}   ·   {found.address}   ·   {found.players} playing`,
			action = "connect",
			value = found.address,
		}
	end
	if #games == 0 then
		ui.label("Looking for valleys nearby…", { align = "center", padding = 8 })
	end
	ui.panel({ direction = "row" }, function()
		ui.text_box {
			action = "address",
			submit = "connect",
			text = address,
			hint = "Address or code",
			max_chars = screens.ADDRESS_CHARS,
			style = { grow = true },
		}
		ui.button { text = "Join", action = "connect", value = address, enabled = address ~= "" }
	end)
end

local function draw_linked(text: string, way_out: string)
	ui.label(text, { align = "center" })
	ui.button { text = way_out, action = "disconnect" }
end

function company.draw(hero: types.Hero)
	local status = net.status()
	theme.board("Multiplayer", function()
		ui.panel({ width = 480, gap = 10 }, function()
			if status.error then
				ui.label(status.error, { align = "center", text_size = 16, color = "#ff9a80" })
			end
			if status.role == "alone" then
				draw_alone(hero.address or "")
			elseif status.role == "joining" then
				draw_linked("Joining…", "Cancel")
			elseif status.role == "host" then
				draw_linked(`Hosting at {status.address or "…"}`, "Stop hosting")
			else
				draw_linked(
					`Joined {status.address or "a valley"}   ·   {math.round(status.ping_ms or 0)} ms`,
					"Leave"
				)
			end
			ui.button { text = "Back", action = "back", focus = true }
		end)
	end)
end

return company
