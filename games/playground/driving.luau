--!strict
-- Getting into a car, steering it and getting out.

local hero = require("./hero")
local types = require("./types")

local REACH_M = 3.5
-- Where the feet go, so that the hips are on the seat.
local SEAT = vector.create(-0.28, -0.38, 0.15)
local EXITS = { vector.create(-1.6, 0, 0), vector.create(1.6, 0, 0), vector.create(0, 0, 2.5) }

local driving = {}

function driving.free_car_near(self: types.Hero): Entity?
	local car: Entity? = world.find({ tag = "car", near = self.body.position, within_m = REACH_M })[1]
	return if car and not car.data.driver then car else nil
end

function driving.get_in(self: types.Hero, car: Entity)
	self.car, car.data.driver = car, self.body
	-- A guest predicts what they own, so the wheel answers at once.
	car.owner = self.player
	self.body:attach { to = car, offset = SEAT }
	animation.play(self.body, { clip = "crouch" })
	hero.aim_camera(self)
end

-- Beside the car where there is room, or else on top of it.
local function exit_place(car: Entity): Position
	local heading = rotation { yaw_deg = car.rotation.yaw_deg }
	for _, exit in EXITS do
		local way = heading * exit
		local reach_m = vector.magnitude(way) + 0.4
		if
			not physics.raycast { from = car.position, direction = way, max_distance_m = reach_m, ignore = car }
		then
			return car.position + way - vector.create(0, 0.5, 0)
		end
	end
	return car.position + vector.create(0, 1.3, 0)
end

function driving.get_out(self: types.Hero, car: Entity)
	local place = exit_place(car)
	self.car, car.data.driver = nil, nil
	car.owner = nil
	self.body.parent = nil
	self.body.position, self.body.rotation = place, rotation { yaw_deg = car.rotation.yaw_deg }
	hero.aim_camera(self)
end

function driving.control(self: types.Hero, car: Entity, dt: number)
	local keys, view = self.player.input, self.player.camera
	local pedal = keys.axis("forward")
	local speed = vector.dot(car.velocity, car.rotation * vector.create(0, 0, -1))
	-- Pulling back brakes first, and reverses once the car has stopped.
	local is_braking = keys.held("jump") or pedal * speed < -1
	car:drive { throttle = pedal, steer = keys.axis("right"), brake = if is_braking then 1 else 0 }

	-- The faster it goes, the sooner the view swings round behind it.
	local yaw_deg = rotation({ toward = view.forward }).yaw_deg
	local off_deg = (car.rotation.yaw_deg - yaw_deg + 180) % 360 - 180
	view.set { yaw_deg = yaw_deg + off_deg * math.clamp(speed / 3, 0, 3) * dt }
end

return driving
