//! A walking capsule: it falls, jumps, rides on what it stands on and pushes what is in its way.

use glam::{DVec3, Vec3, Vec3Swizzles};
use karst_core::TICK_SECONDS;
use karst_world::Terrain;
use rapier3d_f64::prelude::{
    Capsule, ColliderBuilder, PhysicsWorld, QueryFilter, RigidBody, RigidBodyHandle, Vector,
};
use serde::Serialize;

use super::mover::{Mover, SKIN_M};
use super::{from_rapier, to_rapier};
use crate::{CharacterSettings, EntityId, GRAVITY_M_PER_S2};

/// What it pushes with: enough for a crate of one cubic metre, and too little for one of eight.
const MASS_KG: f64 = 80.0;

/// A floor that goes further than this in one tick was teleported, and leaves its rider behind.
const MAX_CARRY_M: f64 = 5.0;

const TERMINAL_SPEED: f64 = 200.0;

#[derive(Debug, Clone, Serialize)]
pub(crate) struct Character {
    height_m: f64,
    radius_m: f64,
    step_m: f64,
    /// The least upward part of a normal that can be stood on.
    floor_normal_y: f64,
    /// Asked for in this tick.
    walk: DVec3,
    /// From jumps, falls and launches; landing ends it.
    flight: DVec3,
    /// As it moved in the last step.
    velocity: DVec3,
    on_ground: bool,
    footing: Option<Footing>,
}

/// The point of an entity that it stands on.
#[derive(Debug, Clone, Copy, Serialize)]
struct Footing {
    entity: EntityId,
    /// In the entity's own space, and where that was after the last step.
    local: DVec3,
    world: DVec3,
}

impl Character {
    pub fn new(settings: CharacterSettings, drawn_size_m: Option<Vec3>, velocity: DVec3) -> Self {
        let drawn_size_m = drawn_size_m.map(|size_m| size_m.as_dvec3().max(DVec3::splat(0.1)));
        let height_m = settings.height_m.or(drawn_size_m.map(|size_m| size_m.y)).unwrap_or(1.8);
        let radius_m = settings.radius_m.or(drawn_size_m.map(|size_m| size_m.x.min(size_m.z) / 2.0));
        Self {
            height_m,
            radius_m: radius_m.unwrap_or(height_m / 6.0),
            step_m: settings.step_m.unwrap_or(height_m / 5.0),
            floor_normal_y: settings.max_slope_deg.to_radians().cos(),
            walk: DVec3::ZERO,
            flight: velocity,
            velocity,
            on_ground: false,
            footing: None,
        }
    }

    pub fn walk(&mut self, velocity: DVec3) {
        self.walk = velocity.with_y(0.0);
    }

    pub fn jump(&mut self, speed: f64) -> bool {
        let leaves_ground = self.on_ground && speed > 0.0;
        if leaves_ground {
            self.flight.y = speed;
            self.velocity.y = speed;
            self.on_ground = false;
        }
        leaves_ground
    }

    pub fn launch(&mut self, velocity: DVec3) {
        (self.flight, self.velocity) = (velocity, velocity);
        self.on_ground &= velocity.y <= 0.0;
    }

    pub fn teleported(&mut self, by: DVec3) {
        self.on_ground &= by.length() <= self.step_m;
        self.footing = self.footing.filter(|_| self.on_ground);
    }

    /// So that one who is placed on the ground can jump at once.
    pub fn spawned_above_ground(&mut self, height_m: f64) {
        self.on_ground = height_m.abs() <= SKIN_M && self.flight == DVec3::ZERO;
    }

    pub fn floor_entity(&self) -> Option<EntityId> {
        self.footing.map(|footing| footing.entity)
    }

    pub fn is_on_ground(&self) -> bool {
        self.on_ground
    }

    pub fn velocity(&self) -> DVec3 {
        self.velocity
    }

    pub fn level_speed(&self) -> f64 {
        (self.walk + self.flight).xz().length()
    }

    /// The radius and the height.
    pub fn size_m(&self, scale: Vec3) -> (f64, f64) {
        let scale = scale.abs().as_dvec3();
        let height_m = (self.height_m * scale.y).max(4.0 * SKIN_M);
        ((self.radius_m * scale.x.min(scale.z)).clamp(SKIN_M, (height_m - SKIN_M) / 2.0), height_m)
    }

    /// With its origin at the feet, which are `SKIN_M` below it.
    fn capsule(&self, scale: Vec3) -> Capsule {
        let (radius_m, height_m) = self.size_m(scale);
        Capsule::new(Vector::Y * (SKIN_M + radius_m), Vector::Y * (height_m - radius_m), radius_m)
    }

    pub(super) fn collider(&self, scale: Vec3) -> ColliderBuilder {
        let Capsule { segment, radius } = self.capsule(scale);
        ColliderBuilder::capsule_from_endpoints(segment.a, segment.b, radius)
    }

    /// Returns where the feet are after one tick. `floor` is the body of `floor_entity`.
    pub(super) fn step(
        &mut self,
        rapier: &mut PhysicsWorld,
        [own, floor]: [Option<RigidBodyHandle>; 2],
        terrain: Option<&Terrain>,
        start: DVec3,
        scale: Vec3,
    ) -> DVec3 {
        let filter = QueryFilter { exclude_rigid_body: own, ..QueryFilter::new().exclude_sensors() };
        let queries = rapier.query_pipeline_with_filter(filter);
        let step_m = self.step_m * f64::from(scale.y.abs());
        let mover = Mover {
            queries: &queries,
            capsule: self.capsule(scale),
            step_m,
            floor_normal_y: self.floor_normal_y,
        };
        let carried = self.footing.take().zip(floor).map(|(footing, floor)| {
            from_rapier(rapier.bodies[floor].position().transform_point(to_rapier(footing.local)))
                - footing.world
        });
        let carried = carried.filter(|carried| carried.length() <= MAX_CARRY_M);

        // No sweep leads back out from under the terrain.
        let ground_m =
            |place: DVec3| terrain.map_or(f64::NEG_INFINITY, |terrain| terrain.height_m(place.xz()));
        let surfaced = |feet: DVec3, ground_m: f64| {
            if feet.y < ground_m - SKIN_M { feet.with_y(ground_m) } else { feet }
        };
        let start_ground_m = ground_m(start);
        let start = surfaced(start, start_ground_m);
        let lifted = start + DVec3::Y * carried.map_or(0.0, |carried| carried.y);
        let placed = mover.free_of_overlaps(lifted, start_ground_m);

        let walk = std::mem::take(&mut self.walk);
        let across = ((walk + self.flight) * TICK_SECONDS + carried.unwrap_or_default()).with_y(0.0);
        let mut feet;
        if self.on_ground {
            (feet, self.on_ground) = mover.walk(placed, across);
        } else {
            // The mean of the speeds before and after makes a jump follow its parabola exactly.
            let speed_after = (self.flight.y - GRAVITY_M_PER_S2 * TICK_SECONDS).max(-TERMINAL_SPEED);
            let rise_m = (self.flight.y + speed_after) / 2.0 * TICK_SECONDS;
            let stopped;
            (feet, stopped) = mover.fly(mover.slide(placed, across), rise_m);
            self.flight.y = if stopped { 0.0 } else { speed_after };
            self.on_ground = stopped && rise_m < 0.0;
        }
        feet = surfaced(feet, if feet.xz() == start.xz() { start_ground_m } else { ground_m(feet) });
        self.velocity = ((feet - start) / TICK_SECONDS).with_y(self.flight.y);

        if self.on_ground {
            self.flight = DVec3::ZERO;
            let floor = mover
                .sweep(feet, DVec3::NEG_Y, SKIN_M)
                .and_then(|hit| hit.body)
                .map(|body| &rapier.bodies[body]);
            self.footing = floor.map(|body| {
                let local = body.position().inverse_transform_point(to_rapier(feet));
                let world = from_rapier(body.position().transform_point(local));
                Footing { entity: EntityId(body.user_data as u64), local: from_rapier(local), world }
            });
        } else {
            self.flight += carried.unwrap_or_default() / TICK_SECONDS;
        }

        let obstacle = walk.try_normalize().and_then(|direction| mover.sweep(feet, direction, SKIN_M));
        if let Some((body, into)) = obstacle.and_then(|hit| Some((hit.body?, -hit.normal.with_y(0.0)))) {
            push(&mut rapier.bodies[body], into, walk);
        }
        feet
    }
}

/// Shares its momentum with a dynamic body, as in a collision without a bounce.
fn push(body: &mut RigidBody, into: DVec3, walk: DVec3) {
    let closing_speed = (walk - from_rapier(body.linvel())).dot(into);
    if body.is_dynamic() && closing_speed > 0.0 {
        body.apply_impulse(
            to_rapier(into * closing_speed * MASS_KG * body.mass() / (MASS_KG + body.mass())),
            true,
        );
    }
}
