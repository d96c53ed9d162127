//! Cars: a dynamic body held up by a ray for each wheel.

use std::f64::consts::TAU;

use glam::{DQuat, Vec3};
use karst_core::{Error, Result};
use rapier3d_f64::control::{DynamicRayCastVehicleController, WheelTuning};
use rapier3d_f64::prelude::{Collider, PhysicsWorld, QueryFilter, Ray, RigidBodyHandle, Vector};
use serde::{Deserialize, Serialize};

use super::{Body, family_of, groups, to_rapier};
use crate::{Attachment, BodyKind, EntityId, World};

/// In m/s².
const ROLLING_RESISTANCE: f64 = 0.6;
/// The wheels go from straight to full lock in this long.
const STEERING_S: f64 = 0.2;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Wheel {
    /// Its centre at rest, on the body.
    pub at: Vec3,
    pub radius_m: f64,
    pub steers: bool,
    pub drives: bool,
    /// A child that shows it.
    pub entity: Option<EntityId>,
    pub roll_rad: f64,
}

/// Each from −1 or 0 to 1. Steering is to the right.
#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize, Deserialize)]
pub struct Driving {
    pub throttle: f64,
    pub steer: f64,
    pub brake: f64,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Vehicle {
    pub wheels: smallvec::SmallVec<[Wheel; 4]>,
    /// How far a wheel hangs below its place at rest, and rises above it.
    pub suspension_m: f64,
    /// As a share of that which just stops it bouncing.
    pub damping: f64,
    pub grip: f64,
    /// In m/s² and m/s.
    pub acceleration: f64,
    pub braking: f64,
    pub top_speed: f64,
    pub lock_rad: f64,
    /// Asked for in this tick.
    pub driving: Driving,
    pub steering_rad: f64,
    pub wheels_down: usize,
}

impl World {
    pub fn set_vehicle(&mut self, id: EntityId, vehicle: Vehicle) -> Result<()> {
        if self.identity(id)?.physique.body != BodyKind::Dynamic {
            return Err(
                Error::new("a vehicle must be a dynamic body").remedy("leave out `body` and `character`")
            );
        }
        self.add(id, vehicle);
        Ok(())
    }

    pub fn as_vehicle(&self, id: EntityId) -> Option<hecs::RefMut<'_, Vehicle>> {
        self.optional(id)
    }

    pub fn vehicle(&self, id: EntityId) -> Result<hecs::RefMut<'_, Vehicle>> {
        let error =
            || Error::new(format!("entity {} is not a vehicle", id.0)).remedy("spawn it with `vehicle`");
        self.entity(id)?.get::<&mut Vehicle>().ok_or_else(error)
    }

    pub(super) fn step_vehicles(&mut self, step_s: f64) {
        for id in self.running_with::<Vehicle>() {
            if self.is_remote(id) {
                continue;
            }
            let (Some(mut vehicle), Some(Body(body))) = (self.copy_of::<Vehicle>(id), self.copy_of(id))
            else {
                continue;
            };
            let (physique, family) =
                (self.identity(id).expect("it was just listed").physique, self.forebear(id));
            let (rapier, driving) = (self.rapier_mut(id), std::mem::take(&mut vehicle.driving));
            let is_other = |_, collider: &Collider| family_of(collider) != family;
            let filter = QueryFilter::new()
                .exclude_sensors()
                .groups(groups(physique.layer, physique.passes))
                .predicate(&is_other);
            let floors = vehicle.floor_velocities(rapier, body, filter);
            // Its wheels are only rays, so nothing else would wake it when its floor moves or goes.
            let carried = floors.iter().sum::<Vector>() / floors.len().max(1) as f64;
            if driving.throttle != 0.0
                || driving.steer != 0.0
                || carried != Vector::ZERO
                || floors.len() < vehicle.wheels_down
            {
                rapier.wake_up(body, true);
            }
            let chassis = &rapier.bodies[body];
            if chassis.is_dynamic() && !chassis.is_sleeping() {
                let speed = (chassis.linvel() - carried).dot(chassis.rotation() * Vector::NEG_Z);
                let mut controller = vehicle.controller(body, driving, (chassis.mass(), speed), step_s);
                // The controller knows how a floor moves along the wheels, but not across them or up.
                let carried = carried.reject_from_normalized(chassis.rotation() * Vector::Z);
                let before = chassis.linvel() - carried;
                rapier.bodies[body].set_linvel(before, false);
                let dispatcher = rapier.narrow_phase.query_dispatcher();
                controller.update_vehicle(
                    step_s,
                    rapier.broad_phase.as_query_pipeline_mut(
                        dispatcher,
                        &mut rapier.bodies,
                        &mut rapier.colliders,
                        filter,
                    ),
                );
                // Gravity acts all through a step, so the springs must too, or a parked car would have a speed.
                let chassis = &mut rapier.bodies[body];
                let lift = Vector::Y * (chassis.linvel().y - before.y);
                chassis.set_linvel(chassis.linvel() - lift + carried, false);
                chassis.reset_forces(false);
                chassis.add_force(lift * chassis.mass() / step_s, false);
                vehicle.wheels_down =
                    controller.wheels().iter().filter(|wheel| wheel.raycast_info().is_in_contact).count();
                for (wheel, rolled) in vehicle.wheels.iter_mut().zip(controller.wheels()) {
                    wheel.roll_rad = (wheel.roll_rad
                        - speed * step_s / wheel.radius_m * f64::from(driving.brake < 0.9))
                        % TAU;
                    let Some(child) = wheel.entity.and_then(|child| self.entity(child).ok()) else {
                        continue;
                    };
                    let drop_m = rolled.raycast_info().suspension_length - vehicle.suspension_m;
                    for mut held in child.get::<&mut Attachment>().into_iter().filter(|held| held.to == id) {
                        held.offset = wheel.at - Vec3::Y * drop_m as f32;
                        held.rotation =
                            DQuat::from_rotation_y(rolled.steering) * DQuat::from_rotation_x(wheel.roll_rad);
                    }
                }
            }
            self.add(id, vehicle);
        }
    }
}

impl Vehicle {
    /// Rapier panics on any other.
    pub(crate) fn is_sound(&self) -> bool {
        [self.suspension_m, self.grip].iter().all(|own| own.is_finite() && *own >= 0.0)
    }

    /// For each wheel that is down, how fast a kinematic floor moves under it.
    fn floor_velocities(
        &self,
        rapier: &PhysicsWorld,
        body: RigidBodyHandle,
        filter: QueryFilter,
    ) -> karst_mem::Scratch<Vector> {
        let (pose, queries) = (rapier.bodies[body].position(), rapier.query_pipeline_with_filter(filter));
        let under = |wheel: &Wheel| {
            let top = pose * (to_rapier(wheel.at.as_dvec3()) + Vector::Y * self.suspension_m);
            let ray = Ray::new(top, pose.rotation * Vector::NEG_Y);
            let (floor, distance_m) =
                queries.cast_ray(&ray, 2.0 * self.suspension_m + wheel.radius_m, true)?;
            let floor = rapier.colliders[floor]
                .parent()
                .map(|floor| &rapier.bodies[floor])
                .filter(|floor| floor.is_kinematic());
            Some(floor.map(|floor| floor.velocity_at_point(ray.point_at(distance_m))).unwrap_or_default())
        };
        self.wheels.iter().filter_map(under).collect()
    }

    /// Rapier's controller keeps nothing that matters between steps, so it is made for each, and no save holds it.
    fn controller(
        &mut self,
        body: RigidBodyHandle,
        driving: Driving,
        (mass_kg, speed): (f64, f64),
        step_s: f64,
    ) -> DynamicRayCastVehicleController {
        let (count, driven) =
            (self.wheels.len() as f64, self.wheels.iter().filter(|wheel| wheel.drives).count() as f64);
        // Under its own weight it sinks by just the length that its wheels hang.
        let stiffness = crate::GRAVITY_M_PER_S2 / (self.suspension_m * count);
        let damping = 2.0 * self.damping * (stiffness / count).sqrt();
        let tuning = WheelTuning {
            suspension_stiffness: stiffness,
            suspension_compression: damping,
            suspension_damping: damping,
            max_suspension_travel: 2.0 * self.suspension_m,
            side_friction_stiffness: 1.0,
            friction_slip: self.grip,
            max_suspension_force: f64::MAX,
        };
        // Less lock at speed, or a key would be all or nothing.
        let wanted_rad = -driving.steer * self.lock_rad / (1.0 + (speed / 15.0).abs());
        let most_rad = (self.lock_rad * step_s / STEERING_S).max(0.0);
        self.steering_rad += (wanted_rad - self.steering_rad).clamp(-most_rad, most_rad);
        let headroom = (1.0 - speed * driving.throttle.signum() / self.top_speed).clamp(0.0, 0.2) / 0.2;
        let push_n =
            mass_kg * self.acceleration * driving.throttle * headroom * f64::from(driving.brake == 0.0);

        let mut controller = DynamicRayCastVehicleController::new(body);
        for wheel in &self.wheels {
            let top = to_rapier(wheel.at.as_dvec3()) + Vector::Y * self.suspension_m;
            let added = controller.add_wheel(
                top,
                Vector::NEG_Y,
                Vector::X,
                2.0 * self.suspension_m,
                wheel.radius_m,
                &tuning,
            );
            added.steering = if wheel.steers { self.steering_rad } else { 0.0 };
            added.engine_force = if wheel.drives { push_n / driven } else { 0.0 };
            added.brake = mass_kg
                * (self.braking * driving.brake).max(if push_n == 0.0 { ROLLING_RESISTANCE } else { 0.0 })
                * step_s
                / count;
        }
        controller
    }
}
