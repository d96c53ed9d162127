--!strict
-- A wolf wanders near its den, chases whoever comes close, and bites. It keeps out of fire and water.

local ground = require("../ground")

local WALK_SPEED = 1.2
-- Faster than a hero's jog, and slower than a sprint.
local RUN_SPEED = 5.8
local ROAM_M = 7
local NOTICE_M = 15
local GIVE_UP_M = 26
-- It slides most of a metre nearer as it stops.
local LUNGE_M = 2.1
local BITE_M = 2.3
local BITE_LANDS_S = 0.3
local BITE_EVERY_TICKS = 100
local FEAR_M = 5
local REEL_TICKS = 24
local LIES_TICKS = 8 * 60

type Mood = "wander" | "chase" | "afraid" | "bite" | "reel" | "beaten"
type Data = { health: number, mood: Mood, ticks: number, home: Position, goal: Position }

local wolf = {}

wolf.defaults = { health = 3, full_health = 3, mood = "wander", ticks = 0 }

local function become(data: Data, mood: Mood)
	if data.mood ~= mood then
		data.mood, data.ticks = mood, 0
	end
end

local function nearest(entity: Entity, tag: string, within_m: number): Entity?
	return world.find({ tag = tag, near = entity.position, within_m = within_m })[1]
end

local function go(entity: Entity, way: vector, speed: number)
	local here = entity.position
	local ahead = ground.under(here + way)
	if ahead.y < math.min(-0.3, here.y) then
		speed = 0
	end
	entity:walk(way * speed)
	ground.turn(entity, way, 0.18)
	local clip = if speed > 2.5 then "run" elseif speed > 0 then "walk" else "idle"
	animation.play(entity, { clip = clip, speed = if clip == "run" then speed / 5 else math.max(speed, 1) })
end

local function wander(entity: Entity, data: Data)
	if timer.cooldown { name = "roam", entity = entity, ticks = 300 + entity.id % 7 * 30 } then
		local aside = rotation { yaw_deg = math.random(360) } * vector.create(math.random(2, ROAM_M), 0, 0)
		data.goal = ground.under(data.home + aside)
	end
	local has_arrived = entity.position:distance(data.goal) < 0.8
	go(
		entity,
		if has_arrived then vector.zero else ground.way(entity.position, data.goal),
		if has_arrived then 0 else WALK_SPEED
	)
end

-- It backs off, and then prowls round the edge of the light.
local function shun(entity: Entity, fire: Entity)
	local away = ground.way(fire.position, entity.position)
	local room_m = entity.position:distance(fire.position) - FEAR_M
	if room_m < -0.6 then
		go(entity, away, RUN_SPEED)
	else
		local round = vector.create(away.z, 0, -away.x) * (if entity.id % 2 == 0 then 1 else -1)
		go(entity, ground.way(entity.position, entity.position + round - away * room_m), 1.5)
	end
end

local function chase(entity: Entity, data: Data, prey: Entity)
	local way = ground.way(entity.position, prey.position)
	if entity.position:distance(prey.position) > LUNGE_M then
		go(entity, way, RUN_SPEED)
	elseif timer.cooldown { name = "bite", entity = entity, ticks = BITE_EVERY_TICKS } then
		become(data, "bite")
		animation.play(entity, { clip = "bite", loops = false, restart = true, fade_s = 0.08 })
	else
		go(entity, way, 0)
	end
end

local function bite(entity: Entity, data: Data)
	local prey = nearest(entity, "hero", BITE_M)
	if prey then
		ground.turn(entity, ground.way(entity.position, prey.position), 0.25)
	end
	if animation.passed(entity, "bite", BITE_LANDS_S) then
		sound.play { file = "assets/bite.wav", entity = entity }
		if prey then
			events.emit("bitten", ground.way(entity.position, prey.position), prey)
		end
	elseif animation.is_finished(entity, "bite") then
		become(data, "chase")
	end
end

local function decide(entity: Entity, data: Data)
	local prey = nearest(entity, "hero", if data.mood == "wander" then NOTICE_M else GIVE_UP_M)
	local fire = nearest(entity, "fire", FEAR_M + (if data.mood == "afraid" then 1 else 0))
	if prey and data.mood == "wander" and timer.cooldown { name = "howl", ticks = 600 } then
		sound.play { file = "assets/howl.wav", entity = entity, pitch = 1.15 }
	end
	if fire then
		become(data, "afraid")
		shun(entity, fire)
	elseif prey and not prey.swimming then
		become(data, "chase")
		chase(entity, data, prey)
	else
		become(data, "wander")
		wander(entity, data)
	end
end

function wolf.start(_, entity: Entity)
	entity.data.home, entity.data.goal = entity.position, entity.position
	animation.play(entity, { clip = "idle" })
end

function wolf.tick(_, entity: Entity)
	local data = entity.data :: Data
	data.ticks += 1
	if data.mood == "beaten" then
		if data.ticks > LIES_TICKS then
			local at = entity.position + vector.create(0, 0.3, 0)
			particles.emit {
				at = at,
				spread_m = 0.8,
				count = 30,
				scatter_speed = 1,
				gravity_scale = -0.1,
				size_m = 0.5,
				opacity = 0.4,
			}
			entity:despawn()
		end
	elseif data.mood == "bite" then
		bite(entity, data)
	elseif data.mood ~= "reel" or data.ticks > REEL_TICKS then
		decide(entity, data)
	end
end

wolf.on = {}

function wolf.on.struck(_, entity: Entity, way: vector)
	local data = entity.data :: Data
	data.health -= 1
	data.mood, data.ticks = if data.health > 0 then "reel" else "beaten", 0
	entity.color = "#ff7060"
	tween.start { target = entity, to = { color = "#ffffff" }, ticks = REEL_TICKS }
	if data.health > 0 then
		animation.play(entity, { clip = "idle", fade_s = 0.08 })
	else
		entity:remove_tag("wolf")
		animation.set_ragdoll(entity, true)
	end
	entity:apply_impulse((way * 3.5 + vector.create(0, 2, 0)) * entity.mass_kg)
end

return wolf
