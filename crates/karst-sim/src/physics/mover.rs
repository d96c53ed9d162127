//! Moves a capsule by sweeping it through Rapier's world.
//!
//! On the ground a stride is up, across and down, as in Quake: that climbs stairs and slopes at the
//! speed asked for, and holds the feet to the ground on the way down.

use glam::DVec3;
use karst_mem::Scratch;
use rapier3d_f64::parry::bounding_volume::BoundingVolume;
use rapier3d_f64::parry::query::{DefaultQueryDispatcher, PersistentQueryDispatcher, ShapeCastOptions};
use rapier3d_f64::prelude::{
    Capsule, Collider, ContactManifold, Pose, QueryFilter, QueryPipeline, Ray, RigidBodyHandle, Shape, Vector,
};

use super::{fields, from_rapier, to_rapier};

/// The gap kept round the capsule, so that sweeps along a surface do not start in contact with it.
pub const SKIN_M: f64 = 0.01;

/// Sweeps are exact to about this; a smaller correction would only make a still character tremble.
const SWEEP_NOISE_M: f64 = 1e-4;

const MAX_STRIDES: f64 = 32.0;

pub struct Mover<'a> {
    pub queries: &'a QueryPipeline<'a>,
    pub capsule: Capsule,
    pub step_m: f64,
    pub floor_normal_y: f64,
}

pub struct Hit {
    /// How far the capsule can go and still keep its skin.
    distance_m: f64,
    point: DVec3,
    pub normal: DVec3,
    /// `None` for the terrain and what is scattered on it.
    pub body: Option<RigidBodyHandle>,
}

impl<'a> Mover<'a> {
    pub fn sweep(&self, feet: DVec3, direction: DVec3, distance_m: f64) -> Option<Hit> {
        let options = ShapeCastOptions {
            max_time_of_impact: distance_m + SKIN_M,
            stop_at_penetration: false,
            ..Default::default()
        };
        let pose = Pose::from_translation(to_rapier(feet));
        let (direction, filter) = (to_rapier(direction), self.queries.filter);
        let is_other = |handle, own: &Collider| {
            own.shape().as_heightfield().is_none()
                && filter.predicate.is_none_or(|counts| counts(handle, own))
        };
        let others = self.queries.with_filter(QueryFilter { predicate: Some(&is_other), ..filter });
        let found = others.cast_shape(&pose, direction, &self.capsule, options);
        let found = found.map(|(own, hit)| {
            ((hit.time_of_impact, hit.witness1, hit.normal1), self.queries.colliders[own].parent())
        });
        let area = fields::swept_box(&self.capsule, pose.translation, direction * options.max_time_of_impact);
        // Only the terrain has fields, and those are never turned.
        let on_ground = self.queries.intersect_aabb_conservative(area).filter_map(|(_, own)| {
            let at = pose.translation - own.translation();
            let (distance_m, point, normal) =
                fields::sweep(own.shape().as_heightfield()?, &self.capsule, at, direction, options)?;
            Some(((distance_m, point + own.translation(), normal), None))
        });
        let ((distance_m, point, normal), body) =
            found.into_iter().chain(on_ground).min_by(|a, b| a.0.0.total_cmp(&b.0.0))?;
        Some(Hit {
            distance_m: distance_m - SKIN_M,
            point: from_rapier(point),
            normal: from_rapier(normal),
            body,
        })
    }

    /// Moves on the level as far as it can, sliding along what it meets.
    pub fn slide(&self, mut feet: DVec3, wish: DVec3) -> DVec3 {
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
    pub fn walk(&self, mut feet: DVec3, across: DVec3) -> (DVec3, bool) {
        // In strides no longer than a step is high, so that speed does not carry it over a wall.
        let strides = (across.length() / self.step_m.max(0.1)).ceil().clamp(1.0, MAX_STRIDES);
        for done in 1..=strides as u32 {
            let on_ground;
            (feet, on_ground) = self.stride(feet, across / strides);
            if !on_ground {
                return (self.slide(feet, across * (1.0 - f64::from(done) / strides)), false);
            }
        }
        (feet, true)
    }

    fn stride(&self, feet: DVec3, across: DVec3) -> (DVec3, bool) {
        let drop_m =
            (across.length() * rise_over_run(self.floor_normal_y).min(2.0)).max(self.step_m).max(SKIN_M);
        let is_moving = across.length_squared() > 1e-18;
        let (stepped, progress) =
            (is_moving.then(|| self.step_over(feet, across, drop_m)).flatten(), |to: DVec3| {
                (to - feet).dot(across)
            });
        if let Some(landing) = stepped.filter(|landing| progress(*landing) > 0.99 * across.length_squared()) {
            return (landing, true);
        }
        // Lifted, its head may meet a lintel that it could walk under.
        let moved = self.slide(feet, across);
        if let Some(landing) =
            stepped.filter(|landing| progress(*landing) > progress(moved) - 0.1 * across.length_squared())
        {
            return (landing, true);
        }
        let Some(hit) = self.sweep(moved, DVec3::NEG_Y, drop_m) else { return (moved, false) };
        if !is_moving || self.floor(&hit).is_some() {
            let is_noise = hit.distance_m.abs() < SWEEP_NOISE_M;
            return (if is_noise { moved } else { moved - DVec3::Y * hit.distance_m }, true);
        }
        // A steep face beside it may be met before the floor that is under it.
        (
            moved,
            self.face_under(moved + DVec3::Y * SKIN_M, self.capsule.radius)
                .is_some_and(|normal_y| normal_y >= self.floor_normal_y),
        )
    }

    /// Where up, across and down lands, if that is a floor within reach.
    fn step_over(&self, feet: DVec3, across: DVec3, drop_m: f64) -> Option<DVec3> {
        let lift_m =
            self.sweep(feet, DVec3::Y, self.step_m).map_or(self.step_m, |hit| hit.distance_m.max(0.0));
        let above = self.slide(feet + DVec3::Y * lift_m, across);
        let hit = self.sweep(above, DVec3::NEG_Y, lift_m + drop_m)?;
        // The capsule's round end would roll it onto ledges that are higher than a step.
        let slope_rise_m = (hit.point - feet).with_y(0.0).length() * rise_over_run(self.floor(&hit)?);
        (hit.point.y - feet.y <= self.step_m + SKIN_M + slope_rise_m)
            .then(|| above - DVec3::Y * hit.distance_m)
    }

    /// Rises or falls, slipping down slopes too steep to stand on. Returns whether it was stopped.
    pub fn fly(&self, start: DVec3, rise_m: f64) -> (DVec3, bool) {
        let (mut feet, mut remaining) = (start, DVec3::Y * rise_m);
        for _ in 0..4 {
            let (direction, distance_m) = remaining.normalize_and_length();
            let hit = (distance_m > 1e-9).then(|| self.sweep(feet, direction, distance_m)).flatten();
            let Some(hit) = hit else { return (feet + remaining, false) };
            let travel = direction * hit.distance_m.max(0.0);
            feet += travel;
            if if rise_m < 0.0 { self.floor(&hit).is_some() } else { hit.normal.y < -0.5 } {
                return (feet, true);
            }
            remaining = along(remaining - travel, hit.normal);
        }
        // Wedged between steep slopes: that has to count as standing, or it could never jump out.
        (feet, (feet.y - start.y).abs() < 0.1 * rise_m.abs())
    }

    /// The upward part of the floor's normal, if what was hit is a floor. On an edge the contact's
    /// own normal tilts, so a ray finds the face just beyond it.
    fn floor(&self, hit: &Hit) -> Option<f64> {
        let above = hit.point - as_wall(hit.normal) * SKIN_M + DVec3::Y * 4.0 * SKIN_M;
        let face = self.face_under(above, 8.0 * SKIN_M).filter(|_| hit.normal.y > 0.0);
        face.into_iter().chain([hit.normal.y]).find(|normal_y| *normal_y >= self.floor_normal_y)
    }

    /// The upward part of the normal of what is straight below `point`.
    fn face_under(&self, point: DVec3, reach_m: f64) -> Option<f64> {
        let (_, face) =
            self.queries.cast_ray_and_get_normal(&Ray::new(to_rapier(point), -Vector::Y), reach_m, true)?;
        (face.time_of_impact > 0.0).then_some(face.normal.y)
    }

    /// Calls `each` for all that is within `reach_m`: its distance, the point on it and the normal out of it.
    pub fn contacts(
        &self,
        feet: DVec3,
        reach_m: f64,
        mut each: impl FnMut(&'a Collider, f64, Vector, Vector),
    ) {
        let (pose, mut manifolds) = (Pose::from_translation(to_rapier(feet)), Vec::<ContactManifold>::new());
        for (_, other) in
            self.queries.intersect_aabb_conservative(self.capsule.compute_aabb(&pose).loosened(reach_m))
        {
            manifolds.clear();
            let between = pose.inv_mul(other.position());
            // A pair of shapes that Rapier cannot compare has no contacts.
            let _ = DefaultQueryDispatcher.contact_manifolds(
                &between,
                &self.capsule,
                other.shape(),
                reach_m,
                &mut manifolds,
                &mut None,
            );
            let contacts = manifolds
                .iter()
                .filter_map(|manifold| Some((manifold.find_deepest_contact()?, manifold.local_n1)));
            if let Some((contact, inward)) = contacts
                .min_by(|a, b| a.0.dist.total_cmp(&b.0.dist))
                .filter(|(contact, _)| contact.dist < reach_m)
            {
                each(other, contact.dist, pose * contact.local_p1 + inward * contact.dist, -inward);
            }
        }
    }

    /// The floor that it stands squarely on, if any. Asking this is much quicker than a sweep.
    pub fn resting_on(&self, feet: DVec3) -> Option<&'a Collider> {
        let (mut floor, mut count) = (None, 0);
        self.contacts(feet, 3.0 * SKIN_M, |other, distance_m, _, normal| {
            count += 1;
            floor = (normal.y >= self.floor_normal_y
                && (distance_m / normal.y - SKIN_M).abs() < 2.0 * SWEEP_NOISE_M)
                .then_some(other);
        });
        floor.filter(|_| count == 1)
    }

    /// What its skin touches, with the point and the normal out of that.
    pub fn touched(&self, feet: DVec3) -> Scratch<(&'a Collider, DVec3, DVec3)> {
        let mut touched = Scratch::new();
        self.contacts(feet, 3.0 * SKIN_M, |other, distance_m, point, normal| {
            touched.extend((distance_m <= 0.0 || !other.is_sensor()).then_some((
                other,
                from_rapier(point),
                from_rapier(normal),
            )));
        });
        touched
    }

    /// Pushes the capsule out of whatever has moved into it, or was there when it was placed.
    pub fn free_of_overlaps(&self, mut feet: DVec3, ground_m: f64) -> DVec3 {
        for _ in 0..4 {
            let mut deepest = (-SWEEP_NOISE_M, Vector::ZERO, 0.0);
            self.contacts(feet, 0.0, |other, distance_m, _, outward| {
                // Two characters in one place part sideways, or each would climb out onto the other for ever.
                let apart = to_rapier(feet) - other.translation();
                let is_twin = other.active_events().is_empty()
                    && apart.y.abs() < self.capsule.radius
                    && outward.y.abs() > 0.5;
                let aside = glam::DVec2::from_angle(2.4 * (other.user_data as u64 % 1_000) as f64);
                let outward = if is_twin {
                    apart.with_y(0.0).try_normalize().unwrap_or(Vector::new(aside.x, 0.0, aside.y))
                } else {
                    outward
                };
                if distance_m < deepest.0 {
                    deepest = (distance_m, outward, other.compute_aabb().maxs.y);
                }
            });
            let (distance_m, outward) = (deepest.0, from_rapier(deepest.1));
            if outward == DVec3::ZERO {
                break;
            }
            // Straight up out of a floor, so that being placed on a slope does not shift it sideways.
            let way_out = if outward.y >= self.floor_normal_y { DVec3::Y / outward.y } else { outward };
            feet += way_out * (SKIN_M - distance_m);
            // Where the shortest way out leads into the ground, it comes out on top instead.
            if outward.y < -0.5 && feet.y < ground_m - SKIN_M {
                feet.y = deepest.2;
            }
        }
        feet
    }
}

/// `motion` without its part into a surface, leaning out a little so that the next sweep is clear.
fn along(motion: DVec3, normal: DVec3) -> DVec3 {
    motion - normal * (motion.dot(normal).min(0.0) * 1.0001)
}

fn as_wall(normal: DVec3) -> DVec3 {
    normal.with_y(0.0).normalize_or_zero()
}

fn rise_over_run(normal_y: f64) -> f64 {
    (1.0 - normal_y * normal_y).max(0.0).sqrt() / normal_y
}
