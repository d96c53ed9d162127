//! A walking capsule, moved by sweeping it through Rapier's world.
//!
//! On the ground a step is up, across and down, as in Quake: that climbs stairs and slopes at the
//! speed asked for, and holds the feet to the ground on the way down.

use glam::{DVec3, Vec3, Vec3Swizzles};
use karst_core::TICK_SECONDS;
use karst_world::Terrain;
use rapier3d_f64::parry::query::{DefaultQueryDispatcher, PersistentQueryDispatcher, ShapeCastOptions};
use rapier3d_f64::prelude::{
    Capsule, ColliderBuilder, ContactManifold, Pose, QueryPipeline, Ray, Shape, Vector,
};
use serde::Serialize;

use super::{from_rapier, to_rapier};
use crate::{CharacterSettings, GRAVITY_M_PER_S2};

/// The gap kept round the capsule, so that sweeps along a surface do not start in contact with it.
const SKIN_M: f64 = 0.01;

/// Sweeps are exact to about this; a smaller correction would only make a still character tremble.
const SWEEP_NOISE_M: f64 = 1e-4;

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

    /// Returns where the feet are after one tick.
    pub(super) fn step(
        &mut self,
        queries: &QueryPipeline,
        terrain: Option<&Terrain>,
        start: DVec3,
        scale: Vec3,
    ) -> DVec3 {
        let step_m = self.step_m * f64::from(scale.y.abs());
        let mover =
            Mover { queries, capsule: self.capsule(scale), step_m, floor_normal_y: self.floor_normal_y };
        let across = (std::mem::take(&mut self.walk) + self.flight).with_y(0.0) * TICK_SECONDS;

        // Only a spawn or a teleport can put it under the terrain, and no sweep leads back out.
        let ground_m = terrain.map_or(f64::NEG_INFINITY, |terrain| terrain.height_m(start.xz()));
        let start = if start.y < ground_m - SKIN_M { start.with_y(ground_m) } else { start };

        let mut feet = mover.free_of_overlaps(start);
        if self.on_ground {
            (feet, self.on_ground) = mover.stride(feet, across);
        } else {
            // The mean of the speeds before and after makes a jump follow its parabola exactly.
            let speed_after = (self.flight.y - GRAVITY_M_PER_S2 * TICK_SECONDS).max(-TERMINAL_SPEED);
            let rise_m = (self.flight.y + speed_after) / 2.0 * TICK_SECONDS;
            let stopped;
            (feet, stopped) = mover.fly(mover.slide(feet, across), rise_m);
            self.flight.y = if stopped { 0.0 } else { speed_after };
            self.on_ground = stopped && rise_m < 0.0;
        }
        self.velocity = ((feet - start) / TICK_SECONDS).with_y(self.flight.y);
        if self.on_ground {
            self.flight = DVec3::ZERO;
        }
        feet
    }
}

struct Mover<'a> {
    queries: &'a QueryPipeline<'a>,
    capsule: Capsule,
    step_m: f64,
    floor_normal_y: f64,
}

struct Hit {
    /// How far the capsule can go and still keep its skin.
    distance_m: f64,
    point: DVec3,
    normal: DVec3,
}

impl Mover<'_> {
    fn sweep(&self, feet: DVec3, direction: DVec3, distance_m: f64) -> Option<Hit> {
        let options = ShapeCastOptions {
            max_time_of_impact: distance_m + SKIN_M,
            stop_at_penetration: false,
            ..Default::default()
        };
        let pose = Pose::from_translation(to_rapier(feet));
        let (_, hit) = self.queries.cast_shape(&pose, to_rapier(direction), &self.capsule, options)?;
        Some(Hit {
            distance_m: hit.time_of_impact - SKIN_M,
            point: from_rapier(hit.witness1),
            normal: from_rapier(hit.normal1),
        })
    }

    /// Moves on the level as far as it can, sliding along what it meets.
    fn slide(&self, mut feet: DVec3, wish: DVec3) -> DVec3 {
        let mut remaining = wish;
        for _ in 0..4 {
            let (direction, distance_m) = remaining.normalize_and_length();
            if distance_m < 1e-9 || remaining.dot(wish) <= 0.0 {
                break;
            }
            let Some(hit) = self.sweep(feet, direction, distance_m) else { return feet + remaining };
            let travel = direction * hit.distance_m.max(0.0);
            feet += travel;
            let is_floor = hit.normal.y >= self.floor_normal_y;
            remaining = along(remaining - travel, if is_floor { hit.normal } else { as_wall(hit.normal) });
        }
        feet
    }

    /// One tick's walk. Returns the feet, and whether they are still on the ground.
    fn stride(&self, feet: DVec3, mut across: DVec3) -> (DVec3, bool) {
        for _ in 0..3 {
            if across.length_squared() < 1e-18 {
                break;
            }
            let steepest_rise_m =
                across.length() * (1.0 - self.floor_normal_y.powi(2)).sqrt() / self.floor_normal_y;
            let reach_m = self.step_m.max(steepest_rise_m);
            let lift_m = self.sweep(feet, DVec3::Y, reach_m).map_or(reach_m, |hit| hit.distance_m.max(0.0));
            let above = self.slide(feet + DVec3::Y * lift_m, across);
            let Some(hit) = self.sweep(above, DVec3::NEG_Y, lift_m + reach_m) else {
                return (above - DVec3::Y * lift_m, false);
            };
            let landing = above - DVec3::Y * hit.distance_m;
            let is_in_reach = hit.normal.y >= self.floor_normal_y || hit.point.y - feet.y <= reach_m + SKIN_M;
            if is_in_reach && self.is_floor(&hit) {
                return (landing, true);
            }
            if landing.y <= feet.y {
                return (above - DVec3::Y * lift_m, false);
            }
            across = along(across, as_wall(hit.normal));
        }
        match self.sweep(feet, DVec3::NEG_Y, self.step_m.max(SKIN_M)) {
            Some(hit) if hit.distance_m.abs() < SWEEP_NOISE_M => (feet, true),
            Some(hit) => (feet - DVec3::Y * hit.distance_m, true),
            None => (feet, false),
        }
    }

    /// Rises or falls, slipping down slopes too steep to stand on. Returns whether it was stopped.
    fn fly(&self, start: DVec3, rise_m: f64) -> (DVec3, bool) {
        let (mut feet, mut remaining) = (start, DVec3::Y * rise_m);
        for _ in 0..4 {
            let (direction, distance_m) = remaining.normalize_and_length();
            let hit = (distance_m > 1e-9).then(|| self.sweep(feet, direction, distance_m)).flatten();
            let Some(hit) = hit else { return (feet + remaining, false) };
            let travel = direction * hit.distance_m.max(0.0);
            feet += travel;
            if if rise_m < 0.0 { self.is_floor(&hit) } else { hit.normal.y < -0.5 } {
                return (feet, true);
            }
            remaining = along(remaining - travel, hit.normal);
        }
        // Wedged between steep slopes: that has to count as standing, or it could never jump out.
        (feet, (feet.y - start.y).abs() < 0.1 * rise_m.abs())
    }

    /// On an edge the contact normal tilts, so a ray finds the face just beyond it.
    fn is_floor(&self, hit: &Hit) -> bool {
        hit.normal.y >= self.floor_normal_y || {
            let above = hit.point - as_wall(hit.normal) * SKIN_M + DVec3::Y * 4.0 * SKIN_M;
            let face = self.queries.cast_ray_and_get_normal(
                &Ray::new(to_rapier(above), -Vector::Y),
                8.0 * SKIN_M,
                true,
            );
            hit.normal.y > 0.0
                && face.is_some_and(|(_, face)| {
                    face.time_of_impact > 0.0 && face.normal.y >= self.floor_normal_y
                })
        }
    }

    /// Pushes the capsule out of whatever has moved into it, or was there when it was placed.
    fn free_of_overlaps(&self, mut feet: DVec3) -> DVec3 {
        let mut manifolds: Vec<ContactManifold> = Vec::new();
        for _ in 0..4 {
            let pose = Pose::from_translation(to_rapier(feet));
            let mut deepest = (-SWEEP_NOISE_M, Vector::ZERO);
            for (_, other) in self.queries.intersect_aabb_conservative(self.capsule.compute_aabb(&pose)) {
                manifolds.clear();
                let between = pose.inv_mul(other.position());
                // A pair of shapes that Rapier cannot compare has no contacts.
                let _ = DefaultQueryDispatcher.contact_manifolds(
                    &between,
                    &self.capsule,
                    other.shape(),
                    0.0,
                    &mut manifolds,
                    &mut None,
                );
                for manifold in &manifolds {
                    if let Some(contact) =
                        manifold.find_deepest_contact().filter(|contact| contact.dist < deepest.0)
                    {
                        deepest = (contact.dist, -manifold.local_n1);
                    }
                }
            }
            let (distance_m, outward) = (deepest.0, from_rapier(deepest.1));
            if outward == DVec3::ZERO {
                break;
            }
            // Straight up out of a floor, so that being placed on a slope does not shift it sideways.
            let way_out = if outward.y >= self.floor_normal_y { DVec3::Y / outward.y } else { outward };
            feet += way_out * (SKIN_M - distance_m);
        }
        feet
    }
}

/// `motion` without its part into a surface, leaning out a little so that the next sweep is clear.
fn along(motion: DVec3, normal: DVec3) -> DVec3 {
    motion - normal * (motion.dot(normal).min(0.0) * 1.001)
}

fn as_wall(normal: DVec3) -> DVec3 {
    normal.with_y(0.0).normalize_or_zero()
}
