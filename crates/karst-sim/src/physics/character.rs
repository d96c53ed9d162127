//! A walking capsule: it falls, jumps, rides on what it stands on and pushes what is in its way.

use glam::{DQuat, DVec3, Vec3, Vec3Swizzles};
use karst_world::Terrain;
use rapier3d_f64::prelude::{
    Capsule, Collider, ColliderBuilder, QueryFilter, RigidBody, RigidBodyHandle, Vector,
};
use serde::{Deserialize, Serialize};

use super::bodies::MAX_CARRY_M;
use super::contacts::Blow;
use super::mover::{Mover, SKIN_M};
use super::{Physics, entity_of, family_of, from_rapier, groups, own_pose, to_rapier};
use crate::{CharacterSettings, EntityId, Physique, Pose};

/// Each sweep tests all the triangles of the ground under it.
const MOST_RADIUS_M: f64 = 16.0;
const TERMINAL_SPEED: f64 = 200.0;

/// The most that it pushes with, in newtons for each of its kilograms: enough for a crate of one
/// cubic metre, and too little for one of eight.
const STRENGTH: f64 = 40.0;

/// A heavy body that comes at it faster than this knocks it away. It is noticed within this reach.
const RAM_SPEED: f64 = 3.0;
const RAM_REACH_M: f64 = 1.0;

/// Of its height, and how long it takes to get there.
const CROUCH_SHARE: f64 = 0.55;
const CROUCH_S: f64 = 0.15;

/// It swims in water deeper than this share of its height, and floats a little deeper still.
const SWIM_SHARE: f64 = 0.65;
const FLOAT_SHARE: f64 = 0.72;

/// What a character's step needs of the world, beyond Rapier's.
pub(super) struct Surroundings<'a> {
    pub id: EntityId,
    pub physique: &'a Physique,
    /// The body of `floor_entity`.
    pub floor: Option<RigidBodyHandle>,
    pub terrain: Option<&'a Terrain>,
    pub water_level_m: Option<f64>,
    pub step_s: f64,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Character {
    height_m: f64,
    radius_m: f64,
    step_m: f64,
    /// The least upward part of a normal that can be stood on.
    floor_normal_y: f64,
    acceleration: Option<f64>,
    air_control: f64,
    swims: bool,
    /// Asked for in this tick.
    walk: DVec3,
    /// What it has reached of that.
    pace: DVec3,
    pub wants_to_crouch: bool,
    /// From 0, upright, to 1.
    crouch: f64,
    is_swimming: bool,
    /// It has gone under the terrain through a hole.
    is_in_cave: bool,
    /// From jumps, falls and launches; landing ends it.
    flight: DVec3,
    /// As it moved in the last step.
    velocity: DVec3,
    on_ground: bool,
    footing: Option<Footing>,
}

/// The point of an entity that it stands on.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
struct Footing {
    entity: EntityId,
    /// In the entity's own space, and where that was after the last step.
    local: DVec3,
    world: DVec3,
    rotation: DQuat,
}

impl Character {
    pub(crate) const MASS_KG: f64 = 80.0;

    pub(crate) fn new(settings: CharacterSettings, drawn_size_m: Option<Vec3>, velocity: DVec3) -> Self {
        let drawn_size_m = drawn_size_m.map(|size_m| size_m.as_dvec3().max(DVec3::splat(0.1)));
        let height_m = settings.height_m.or(drawn_size_m.map(|size_m| size_m.y)).unwrap_or(1.8);
        let radius_m = settings.radius_m.or(drawn_size_m.map(|size_m| size_m.x.min(size_m.z) / 2.0));
        Self {
            height_m,
            radius_m: radius_m.unwrap_or(height_m / 6.0),
            step_m: settings.step_m.unwrap_or(height_m / 5.0),
            floor_normal_y: settings.max_slope_deg.to_radians().cos(),
            acceleration: settings.acceleration,
            air_control: settings.air_control,
            swims: settings.swims,
            walk: DVec3::ZERO,
            pace: DVec3::ZERO,
            wants_to_crouch: false,
            crouch: 0.0,
            is_swimming: false,
            is_in_cave: false,
            flight: velocity,
            velocity,
            on_ground: false,
            footing: None,
        }
    }

    /// What others can see of it.
    pub(crate) fn outward(&self) -> Self {
        let [walk, pace, flight, velocity] = [DVec3::ZERO; 4];
        Self { walk, pace, flight, velocity, footing: None, crouch: self.crouch.round(), ..self.clone() }
    }

    /// For this tick. Its upward part counts only in water.
    pub fn walk(&mut self, velocity: DVec3) {
        self.walk = velocity;
    }

    /// Returns whether it left the ground, or kicked up through the water.
    pub fn jump(&mut self, speed: f64) -> bool {
        let leaves_ground = (self.on_ground || (self.is_swimming && self.flight.y < 1.0)) && speed > 0.0;
        if leaves_ground {
            self.flight.y = speed;
            self.velocity.y = speed;
            self.on_ground = false;
        }
        leaves_ground
    }

    pub(crate) fn step_m(&self, scale: Vec3) -> f64 {
        self.step_m * f64::from(scale.y.abs())
    }

    pub(crate) fn can_swim(&self) -> bool {
        self.swims
    }

    pub fn is_crouching(&self) -> bool {
        self.crouch > 0.0
    }

    pub fn is_swimming(&self) -> bool {
        self.is_swimming
    }

    /// Adds to its speed. A level blow lifts it a little, or its feet would stop it at once.
    pub(super) fn knock(&mut self, change: DVec3) {
        let lift = if self.on_ground { 0.25 * change.xz().length() } else { f64::NEG_INFINITY };
        self.launch(self.flight + change.with_y(change.y.max(lift)));
    }

    pub(super) fn launch(&mut self, velocity: DVec3) {
        (self.flight, self.velocity, self.pace) = (velocity, velocity, DVec3::ZERO);
        self.on_ground &= velocity.y <= 0.0;
    }

    pub(super) fn teleported(&mut self, by: DVec3) {
        self.on_ground &= by.length() <= self.step_m;
        self.is_in_cave &= by.length() <= self.step_m;
        self.footing = self.footing.filter(|_| self.on_ground);
    }

    /// So that one who is placed on the ground can jump at once.
    pub(crate) fn spawned_above_ground(&mut self, height_m: f64) {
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

    pub(super) fn level_speed(&self) -> f64 {
        (self.walk + self.flight).xz().length() + self.pace.length()
    }

    /// The radius and the height.
    pub(crate) fn size_m(&self, scale: Vec3) -> (f64, f64) {
        let scale = scale.abs().as_dvec3();
        let height_m =
            (self.height_m * scale.y * (1.0 - (1.0 - CROUCH_SHARE) * self.crouch)).max(4.0 * SKIN_M);
        let radius_m = (self.radius_m * scale.x.min(scale.z)).min(MOST_RADIUS_M);
        (radius_m.clamp(SKIN_M, (height_m - SKIN_M) / 2.0), height_m)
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

    /// Returns its pose after one tick.
    pub(super) fn step(&mut self, physics: &mut Physics, around: &Surroundings, before: Pose) -> Pose {
        let (Physics { rapier, touches, .. }, &Surroundings { id, physique, terrain, step_s, .. }) =
            (physics, around);
        let is_other = |_, collider: &Collider| family_of(collider) != id;
        let layers = groups(physique.layer, physique.passes);
        let felt = rapier.query_pipeline_with_filter(QueryFilter::new().groups(layers).predicate(&is_other));
        let queries = felt.with_filter(felt.filter.exclude_sensors());
        let (step_m, floor_normal_y) = (self.step_m(before.scale), self.floor_normal_y);
        let mover_with = |capsule| Mover { queries: &queries, capsule, step_m, floor_normal_y };
        self.bend(before, step_s, |capsule, rise_m| {
            mover_with(capsule).sweep(before.position, DVec3::Y, rise_m).is_none()
        });
        let mover = mover_with(self.capsule(before.scale));

        let ridden = self.footing.take().zip(around.floor).map(|(footing, floor)| {
            let (position, rotation) = own_pose(rapier.bodies[floor].position());
            (position + rotation * footing.local - footing.world, rotation * footing.rotation.inverse())
        });
        let (carried, turn) =
            ridden.filter(|(carried, _)| carried.length() <= MAX_CARRY_M).unwrap_or_default();

        // No sweep leads back out from under the terrain.
        let may_be_in_cave = |terrain: &&Terrain| {
            self.is_in_cave || (terrain.has_holes() && terrain.floor_m(before.position.xz()).is_infinite())
        };
        self.is_in_cave = terrain
            .filter(may_be_in_cave)
            .is_some_and(|terrain| before.position.y < terrain.height_m(before.position.xz()) - 1.0);
        let under_it = terrain.filter(|_| !self.is_in_cave);
        let ground_m =
            |place: DVec3| under_it.map_or(f64::NEG_INFINITY, |terrain| terrain.floor_m(place.xz()));
        let surfaced = |feet: DVec3, ground_m: f64| {
            if feet.y < ground_m - SKIN_M { feet.with_y(ground_m) } else { feet }
        };
        let start_ground_m = ground_m(before.position);
        let start = surfaced(before.position, start_ground_m);
        let placed = mover.free_of_overlaps(start + DVec3::Y * carried.y, start_ground_m);

        let walk = std::mem::take(&mut self.walk);
        let height_m = self.size_m(before.scale).1;
        let depth_m = around.water_level_m.filter(|_| self.swims).map_or(0.0, |level_m| level_m - placed.y);
        self.is_swimming = depth_m > SWIM_SHARE * height_m;
        self.on_ground &= !self.is_swimming;
        self.quicken(walk.with_y(0.0), step_s);
        let next_rise = if self.is_swimming {
            // It rises toward the surface unless it dives, and water soon takes any other speed.
            let afloat = (3.0 * (depth_m - FLOAT_SHARE * height_m)).min(1.0);
            let wanted = if walk.y < 0.0 { walk.y } else { afloat + walk.y * afloat.max(0.0) };
            self.flight = self.flight.lerp(DVec3::Y * wanted, (4.0 * step_s).min(1.0));
            self.flight.y
        } else {
            (self.flight.y + rapier.gravity.y * physique.gravity * step_s).max(-TERMINAL_SPEED)
        };
        let meant = self.pace + self.flight;
        let across = (meant * step_s + carried).with_y(0.0);
        let resting_on =
            (self.on_ground && across == DVec3::ZERO).then(|| mover.resting_on(placed)).flatten();
        let mut feet;
        if resting_on.is_some() {
            feet = placed;
        } else if self.on_ground {
            (feet, self.on_ground) = mover.walk(placed, across);
        } else {
            // The mean of the speeds before and after makes a jump follow its parabola exactly.
            let stopped;
            let rise_m = (self.flight.y + next_rise) / 2.0 * step_s;
            (feet, stopped) = mover.fly(mover.slide(placed, across), rise_m);
            self.flight.y = if stopped { 0.0 } else { next_rise };
            self.on_ground = stopped && rise_m < 0.0 && !self.is_swimming;
        }
        feet = surfaced(feet, if feet.xz() == start.xz() { start_ground_m } else { ground_m(feet) });
        self.velocity = ((feet - start) / step_s).with_y(self.flight.y);

        let swept = || self.on_ground.then(|| mover.sweep(feet, DVec3::NEG_Y, SKIN_M)?.body).flatten();
        let under = resting_on.map_or_else(swept, Collider::parent);
        self.flight = if self.on_ground { DVec3::ZERO } else { self.flight + carried / step_s };
        self.footing = under.map(|body| {
            let (position, rotation) = own_pose(rapier.bodies[body].position());
            let local = rotation.inverse() * (feet - position);
            Footing {
                entity: EntityId(rapier.bodies[body].user_data as u64),
                local,
                world: position + rotation * local,
                rotation,
            }
        });

        let mass_kg = physique.mass_kg.unwrap_or(Self::MASS_KG);
        let mut pushed = karst_mem::Scratch::new();
        for (other, position, normal) in (Mover { queries: &felt, ..mover }).touched(feet) {
            let body = other.parent().map(|body| &rapier.bodies[body]);
            let (velocity, give) = body.map_or((DVec3::ZERO, 0.0), |body| {
                (
                    from_rapier(body.velocity_at_point(to_rapier(position))),
                    if body.is_dynamic() { 1.0 / body.mass() } else { 0.0 },
                )
            });
            let impulse = if other.is_sensor() {
                0.0
            } else {
                (velocity - meant).dot(normal).max(0.0) / (1.0 / mass_kg + give)
            };
            if physique.solid || other.is_sensor() {
                touches.feel(id, entity_of(other), Blow { position, normal, impulse });
            }
            pushed.extend(
                other
                    .parent()
                    .filter(|_| give > 0.0 && !other.is_sensor())
                    .map(|body| (body, position, normal)),
            );
        }
        let mut rams = Vec::new();
        let moving = queries.with_filter(QueryFilter {
            flags: QueryFilter::only_dynamic().exclude_sensors().flags,
            ..queries.filter
        });
        (Mover { queries: &moving, ..mover }).contacts(
            feet,
            RAM_REACH_M,
            |other, distance_m, point, normal| {
                let Some((handle, body)) = other.parent().map(|handle| (handle, &rapier.bodies[handle]))
                else {
                    return;
                };
                let speed = body.velocity_at_point(point).dot(normal);
                let is_ram = speed > RAM_SPEED
                    && body.mass() > mass_kg / 2.0
                    && normal.y.abs() < 0.7
                    && distance_m < 2.0 * speed * step_s;
                rams.extend((is_ram && physique.solid && Some(handle) != under).then_some((
                    body.user_data,
                    handle,
                    point,
                    normal,
                    speed,
                )));
            },
        );
        // To Rapier it is a wall, so what is about to run into it must throw it clear first.
        if let Some((owner, handle, point, normal, speed)) = rams.into_iter().min_by_key(|(owner, ..)| *owner)
        {
            let body = &mut rapier.bodies[handle];
            let closing_speed = (speed - self.flight.dot(from_rapier(normal))).max(0.0);
            let impulse = 1.2 * closing_speed / (1.0 / mass_kg + 1.0 / body.mass());
            body.apply_impulse(-normal * impulse, true);
            self.knock(from_rapier(normal) * impulse / mass_kg);
            touches.feel(
                id,
                EntityId(owner as u64),
                Blow { position: from_rapier(point), normal: from_rapier(normal), impulse },
            );
        }
        // In order of entity, since the order in which they were found depends on history.
        pushed.sort_by_key(|(body, ..)| rapier.bodies[*body].user_data);
        let weight = from_rapier(rapier.gravity) * step_s;
        for (handle, position, normal) in pushed {
            let is_floor = Some(handle) == under;
            if is_floor && !rapier.bodies[handle].is_sleeping() || !is_floor && self.pace != DVec3::ZERO {
                let body = &mut rapier.bodies[handle];
                if is_floor {
                    body.apply_impulse_at_point(
                        to_rapier(weight * mass_kg.min(2.0 * body.mass())),
                        to_rapier(position),
                        false,
                    );
                } else {
                    push(body, -normal.with_y(0.0).normalize_or_zero(), self.pace, mass_kg, step_s);
                }
            } else if is_floor && self.velocity != DVec3::ZERO {
                rapier.wake_up(handle, true);
            }
        }
        let twist = DQuat::from_xyzw(0.0, turn.y, 0.0, turn.w);
        let rotation =
            if twist.y.abs() > 1e-12 { (twist * before.rotation).normalize() } else { before.rotation };
        Pose { position: feet, rotation, ..before }
    }

    /// Brings its pace toward what was asked for.
    fn quicken(&mut self, wanted: DVec3, step_s: f64) {
        /// In m/s², for air control where steering on the ground is instant.
        const BRISK: f64 = 40.0;
        let control = if self.on_ground || self.is_swimming { 1.0 } else { self.air_control };
        self.pace = match self.acceleration {
            None if control == 1.0 => wanted,
            most => {
                self.pace + (wanted - self.pace).clamp_length_max(most.unwrap_or(BRISK) * control * step_s)
            }
        };
    }

    /// Crouches, or rises if `has_room` says that its capsule could go up by so much.
    fn bend(&mut self, pose: Pose, step_s: f64, has_room: impl Fn(Capsule, f64) -> bool) {
        let next =
            (self.crouch + if self.wants_to_crouch { step_s } else { -step_s } / CROUCH_S).clamp(0.0, 1.0);
        let rise_m =
            (self.crouch - next) * (1.0 - CROUCH_SHARE) * self.height_m * f64::from(pose.scale.y.abs());
        if rise_m <= 0.0 || has_room(self.capsule(pose.scale), rise_m) {
            self.crouch = next;
        }
    }
}

/// Shares its momentum with a dynamic body, as in a collision without a bounce, as far as its strength goes.
fn push(body: &mut RigidBody, into: DVec3, pace: DVec3, mass_kg: f64, step_s: f64) {
    let closing_speed = (pace - from_rapier(body.linvel())).dot(into);
    if closing_speed > 0.0 {
        let shared = closing_speed * mass_kg * body.mass() / (mass_kg + body.mass());
        body.apply_impulse(to_rapier(into * shared.min(STRENGTH * mass_kg * step_s)), true);
    }
}
