--!strict
-- Draws what is far away: stars, the sun, planets from space, and the hills behind the ground.

local aboard = require("play/aboard")
local autopilot = require("flight/autopilot")
local ease = require("ease")
local galaxy = require("cosmos/galaxy")
local surface = require("./surface")
local types = require("types")

-- The tints of the far peaks and the nearer hills, by kind of planet.
local DISTANCE: { [string]: { string } } = {
	meadow = { "#c4dcfa", "#8fd0b8" },
	ice = { "#d0d8f8", "#a0b4e4" },
	ember = { "#eca898", "#c87c88" },
}
local ATMOSPHERE_M = 50

local heavens = {}

-- The stars are fixed to the screen and turned by hand, so that they hold still through a crossing.
local function draw_stars(roll_deg: number)
	canvas.draw {
		sprite = "assets/stars.png",
		parallax = 0,
		scale = 1 / camera.zoom,
		rotation = rotation { roll_deg = -roll_deg },
		order = -30,
	}
end

function heavens.draw_sky(state: types.State, planet: Planet)
	local eye = camera.position
	draw_stars(camera.roll_deg + ring.rotation(galaxy.disc(planet), eye).roll_deg)

	-- Parallax is not bent, so the hills fade before the ground curves.
	local opacity = ease.step(state.shot.rise_m, 9, 1)
	if opacity > 0 then
		for i, image in { "assets/peaks.png", "assets/hills.png" } do
			canvas.draw {
				sprite = { image = image, repeats_x = true },
				at = position(0, 4.6 - 1.2 * i),
				parallax = vector.create(0.2 * i, 0.6 + 0.1 * i),
				parallax_origin = position(0, 5),
				color = DISTANCE[planet.kind][i],
				opacity = opacity,
				order = -18 + i,
			}
		end
	end
end

local function draw_mark(course: types.Course, opacity: number)
	local at = autopilot.place(course, 24)
	local up = at - course.planet.at
	canvas.draw {
		sprite = "assets/arrow.png",
		at = at,
		rotation = rotation { roll_deg = math.deg(math.atan2(-up.x, up.y)) },
		pivot = vector.create(0.5, 0),
		scale = 0.9 / camera.zoom,
		opacity = opacity,
		order = -4,
	}
end

-- Motes that stay where they are, so that speed shows when nothing else is near.
local function draw_motes(state: types.State)
	local at, velocity = state.ship.body.position, state.ship.velocity
	local opacity = 0.5 * ease.step(vector.magnitude(velocity), 60, 250)
	local streak = velocity * math.min(0.04, 70 / math.max(vector.magnitude(velocity), 1))
	for i = 1, if opacity > 0 then 50 else 0 do
		local mote = at
			+ vector.create(ease.wrapped(i * i * 131 - at.x, 1100), ease.wrapped(i * 419 - at.y, 1100))
		canvas.line {
			from = mote,
			to = mote + streak,
			width_m = 1.2,
			color = "#9ba9cc",
			opacity = opacity,
			order = -20,
		}
	end
end

function heavens.draw_space(state: types.State)
	draw_stars(camera.roll_deg)
	draw_motes(state)
	local sun, sun_m = state.systems[1].at, 2 * galaxy.SUN_RADIUS_M
	canvas.draw {
		sprite = "assets/glow.png",
		at = sun,
		size_m = 2.6 * sun_m,
		color = state.systems[1].color,
		adds = true,
		order = -12,
	}
	canvas.draw { sprite = "assets/sun.png", at = sun, size_m = sun_m, order = -11 }

	local seen_m = 20 / camera.zoom + ATMOSPHERE_M
	for id, planet in state.loaded do
		if galaxy.height_over(planet, camera.position) < seen_m then
			spaces.within(id, function()
				surface.draw_base(state, planet)
			end)
			ring.draw(galaxy.disc(planet), { space = id, order = -10 })
		end
	end

	local course, aimed = state.ship.course, aboard.aimed_course(state)
	if course then
		draw_mark(course, ease.step(state.shot.rise_m, 60, 80))
	end
	if aimed and state.launches > 0 then
		draw_mark(aimed, 0.45)
	end
end

return heavens
