//! The calls of an entity that concern its body: forces, walking and driving.

use glam::{DVec3, Vec3};
use karst_core::{Result, TICK_SECONDS};
use karst_sim::{BodyKind, Driving, EntityId, JointKind, Motor};

use crate::convert::{Force, Fraction, Position, Signed, Speed, Velocity, within};
use crate::declare::{Call, declare, options};

options! {
    struct DriveOptions {
        /// From −1, in reverse, to 1.
        throttle: Option<Signed>,
        /// From −1, left, to 1.
        steer: Option<Signed>,
        /// From 0 to 1.
        brake: Option<Fraction>,
    }
}

options! {
    struct MotorOptions {
        /// In degrees a second for a hinge, and metres a second for a slider. 0 makes it a brake.
        speed: f64,
        /// The most that it gives, in newton metres or newtons. No limit by default.
        max_force: Option<Force>,
    }
}

impl MotorOptions {
    pub fn motor(&self, kind: JointKind) -> Motor {
        let speed = self.speed.clamp(-1e5, 1e5);
        Motor {
            speed: if kind == JointKind::Hinge { speed.to_radians() } else { speed },
            force: self.max_force.as_ref().map_or(1e12, |force| force.0),
        }
    }
}

/// What a force gives in this tick.
fn for_a_tick(call: &Call, force: Vec3) -> Result<DVec3> {
    within(force.length().into(), 0.0, 1e15)
        .map(|_| force.as_dvec3() * TICK_SECONDS * call.host.world.flow.rate())
}

declare! {
    /// An entity's body.
    body = "Entity";

    /// Writing it makes a thing drop, or holds it still.
    Get body(call, this: EntityId) -> BodyKind { Ok(call.host.world.identity(this)?.physique.body) }
    Set body(call, this: EntityId, body: BodyKind) -> () {
        call.host.world.set_physique(this, |physique| physique.body = body)?;
        if body == BodyKind::Dynamic { call.host.world.attach(this, None) } else { Ok(()) }
    }

    /// Whether other things collide with it.
    Get solid(call, this: EntityId) -> bool { Ok(call.host.world.identity(this)?.physique.solid) }
    Set solid(call, this: EntityId, solid: bool) -> () { call.host.world.set_physique(this, |physique| physique.solid = solid) }

    /// 0 for a static or a kinematic body.
    Get mass_kg(call, this: EntityId) -> f64 { call.host.world.mass_kg(this) }

    /// In metres a second. Writing it launches a character, until it next lands.
    Get velocity(call, this: EntityId) -> Vec3 { Ok(call.host.world.velocities(this)?[0].as_vec3()) }
    Set velocity(call, this: EntityId, velocity: Velocity) -> () { call.host.world.set_velocity(this, 0, velocity.0) }

    /// In degrees a second, about each of the world's axes.
    Get spin(call, this: EntityId) -> Vec3 { Ok(call.host.world.velocities(this)?[1].map(f64::to_degrees).as_vec3()) }
    Set spin(call, this: EntityId, spin: Velocity) -> () { call.host.world.set_velocity(this, 1, spin.0.map(f64::to_radians)) }

    /// The entities that it touches, or that are inside it if it is a sensor. Oldest first.
    Get touching(call, this: EntityId) -> Vec<EntityId> { call.host.world.touching(this) }

    /// Strikes a dynamic body, a ragdoll or a character, in newton seconds: at a place, or else through its middle.
    Changes apply_impulse(call, this: EntityId, impulse: Vec3, at: Option<Position>) -> () {
        within(impulse.length().into(), 0.0, 1e15)?;
        call.host.world.apply_impulse(this, impulse.as_dvec3(), at.map(|at| at.0), DVec3::ZERO)
    }

    /// Pushes it for one tick, in newtons.
    Changes apply_force(call, this: EntityId, force: Vec3, at: Option<Position>) -> () {
        let impulse = for_a_tick(call, force)?;
        call.host.world.apply_impulse(this, impulse, at.map(|at| at.0), DVec3::ZERO)
    }

    /// Twists it for one tick, in newton metres about each of the world's axes.
    Changes apply_torque(call, this: EntityId, torque: Vec3) -> () {
        let twist = for_a_tick(call, torque)?;
        call.host.world.apply_impulse(this, DVec3::ZERO, None, twist)
    }

    /// Whether a character is standing on something, or a vehicle has a wheel on it.
    Get on_ground(call, this: EntityId) -> bool {
        let world = &call.host.world;
        let others = world.as_walker(this).map(|own| own.is_on_ground()).or_else(|| world.as_vehicle(this).map(|own| own.wheels_down > 0));
        others.map_or_else(|| Ok(world.character(this)?.is_on_ground()), Ok)
    }

    /// Whether a character is in water too deep to stand in.
    Get swimming(call, this: EntityId) -> bool { Ok(call.host.world.character(this)?.is_swimming()) }

    /// Writing it lowers a character to about half its height. It stays `true` until there is room to rise.
    Get crouching(call, this: EntityId) -> bool { call.host.world.character(this).map(|own| own.is_crouching() || own.wants_to_crouch) }
    Set crouching(call, this: EntityId, crouching: bool) -> () { call.host.world.character(this).map(|mut own| own.wants_to_crouch = crouching) }

    /// Moves a character at this velocity, in metres a second, for one tick. `y` counts only in water, to dive, and in 2D on a ladder or from above.
    Changes walk(call, this: EntityId, velocity: Velocity) -> () { let world = &call.host.world;
        world.as_walker(this).map(|mut own| own.walk(velocity.0.truncate())).map_or_else(|| world.character(this).map(|mut own| own.walk(velocity.0)), Ok) }

    /// Sends a character upward at `speed` metres a second, and returns whether it left the ground or the water.
    /// Gravity is 9.81 m/s².
    Changes jump(call, this: EntityId, speed: Speed) -> bool { call.host.world.as_walker(this).map(|mut own| own.jump(speed.0)).map_or_else(|| Ok(call.host.world.character(this)?.jump(speed.0)), Ok) }

    /// Drives a vehicle for one tick. What is left out is 0.
    Changes drive(call, this: EntityId, options: DriveOptions) -> () {
        let [throttle, steer] = [options.throttle, options.steer].map(|share| share.map_or(0.0, |share| share.0));
        call.host.world.vehicle(this)?.driving = Driving { throttle, steer, brake: options.brake.map_or(0.0, |share| share.0) };
        Ok(())
    }

    /// Sets the motor of a hinge or a slider, or with `nil` lets it run free.
    Changes set_motor(call, this: EntityId, motor: Option<MotorOptions>) -> () {
        call.host.world.set_motor(this, |kind| motor.map(|motor| motor.motor(kind)))
    }
}
