//! One step of a 2D space's physics, from top to bottom.

use glam::{DQuat, DVec2, Vec3Swizzles};
use karst_core::sheet::Collision;
use karst_core::{Error, Result};
use karst_mem::{Gather, Scratch};
use rapier2d_f64::parry::query;
use rapier2d_f64::prelude::{Collider, Cuboid, Pose as Placing, Vector};

use super::edges::edges_of;
use super::mover::{HAIR_M, Mover, Stop, Wall};
use super::walker::Air;
use super::{Walker, contacts, entity_of, family_of, from_rapier, groups, rapier_pose, to_rapier};
use crate::family::within_world;
use crate::physics::{Blow, GROUND, TERRAIN_LAYER};
use crate::{EntityId, GRAVITY_M_PER_S2, Physique, Pose, SpaceId, World};

/// What is this near a character touches it.
const TOUCH_M: f64 = 0.01;
/// In tiles: how far one that is buried looks up for air.
const MOST_RISE: i32 = 256;
/// The hardest that a character pushes, in newtons for each of its kilograms.
const PUSH: f64 = 60.0;

/// The poses that the bodies which have moved in this step had before it, in order of id.
struct Moved(Scratch<(EntityId, Placing)>);

impl Moved {
    fn get(&self, id: EntityId) -> Option<&Placing> {
        self.0.binary_search_by_key(&id, |own| own.0).ok().map(|place| &self.0[place].1)
    }
}

impl World {
    pub fn as_walker(&self, id: EntityId) -> Option<hecs::RefMut<'_, Walker>> {
        self.optional(id)
    }

    pub fn walker(&self, id: EntityId) -> Result<hecs::RefMut<'_, Walker>> {
        self.entity(id)?.get::<&mut Walker>().ok_or_else(|| {
            Error::new(format!("entity {} is not a character in 2D", id.0))
                .remedy("spawn it with `character = true`")
        })
    }

    pub(crate) fn step_flat_physics(&mut self, space: SpaceId, step_s: f64) -> Result<()> {
        self.step_platforms(space, step_s)?;
        self.drive_flat_kinematics(space, step_s)?;
        self.unbury_bodies(space);
        self.cover_tiles(space, step_s);
        let gravity = self.space(space).gravity.unwrap_or(GRAVITY_M_PER_S2);
        let own = &mut self.space_mut(space).physics;
        let physics = own.flat.as_mut().expect("the space is 2D");
        if physics.rapier.gravity.y != -gravity {
            physics.rapier.gravity = Vector::NEG_Y * gravity;
            physics.rapier.wake_up_all(true);
        }
        physics.rapier.integration_parameters.dt = step_s;
        let poses = physics
            .bodies
            .iter()
            .map(|(id, handle)| (*id, &physics.rapier.bodies[*handle]))
            .filter(|(_, body)| !body.is_fixed());
        let mut moved = Moved(poses.map(|(id, body)| (id, *body.position())).collect());
        contacts::step(&mut physics.rapier, &mut own.touches);
        moved.0.retain(|(id, before)| physics.rapier.bodies[physics.bodies[id]].position() != before);
        for (id, _) in &moved.0 {
            let placed = self
                .flat_body(*id)
                .filter(|body| body.is_dynamic())
                .map(|body| (from_rapier(body.translation()), body.rotation().angle()));
            if let Some((place, angle)) =
                placed.filter(|(place, angle)| place.is_finite() && angle.is_finite())
            {
                let pose = self.pose(*id)?;
                self.record_move(
                    *id,
                    Pose {
                        position: within_world(place.extend(pose.position.z)),
                        rotation: DQuat::from_rotation_z(angle),
                        ..pose
                    },
                );
            }
        }
        for id in self.ids_with::<Walker>() {
            if self.identity(id)?.space == space && self.forebear(id) == id && !self.is_remote(id) {
                self.step_walker(id, space, &moved, step_s)?;
            }
        }
        self.break_flat_joints(space, step_s);
        Ok(())
    }

    /// Tiles are only an outline to Rapier, so what has its middle in one would fall for ever. An edit wakes those near it.
    fn unbury_bodies(&mut self, space: SpaceId) {
        let Some(physics) = &self.space(space).physics.flat else { return };
        let awake = physics.rapier.bodies.iter().filter(|(_, body)| body.is_dynamic() && !body.is_sleeping());
        let raised = awake.filter_map(|(handle, body)| {
            let collider = &physics.rapier.colliders[*body.colliders().first()?];
            (!collider.is_sensor() && collider.collision_groups().filter.bits() & TERRAIN_LAYER != 0)
                .then_some(())?;
            // One that is sunk just to its middle is wedged between the edges of two chunks.
            let sunk_m = 0.2 * collider.shape().compute_local_aabb().half_extents().min_element();
            let middle = from_rapier(collider.translation()) - DVec2::Y * sunk_m;
            let over = |y: &f64| self.tile_collides(space, middle.with_y(*y + 1e-6), Collision::Solid);
            let top_m = std::iter::successors(self.tile_collides(space, middle, Collision::Solid), over)
                .take(MOST_RISE as usize)
                .last()?;
            let mut pose = *body.position();
            pose.translation.y += top_m - collider.compute_aabb().mins.y;
            over(&top_m).is_none().then_some((handle, pose))
        });
        for (handle, pose) in raised.gather() {
            let physics = self.physics_in(space);
            physics.teleport(handle, pose);
            let velocity = physics.rapier.bodies[handle].linvel();
            physics.rapier.bodies[handle].set_linvel(velocity.with_y(velocity.y.max(0.0)), true);
        }
    }

    fn drive_flat_kinematics(&mut self, space: SpaceId, step_s: f64) -> Result<()> {
        for (id, [linear, angular]) in
            self.physics_in(space).driven.iter().map(|(id, own)| (*id, *own)).gather()
        {
            let mut pose = self.pose(id)?;
            pose.position = within_world(pose.position + linear.with_z(0.0) * step_s);
            if angular.z != 0.0 {
                pose.rotation = (DQuat::from_rotation_z(angular.z * step_s) * pose.rotation).normalize();
            }
            self.record_move(id, pose);
            let (physics, next) = (self.physics_in(space), rapier_pose(pose.position, pose.rotation));
            let body = physics.bodies[&id];
            if *physics.rapier.bodies[body].position() != next {
                physics.rapier.bodies[body].set_next_kinematic_position(next);
            }
        }
        Ok(())
    }

    fn tile_collides(&self, space: SpaceId, point: DVec2, wanted: Collision) -> Option<f64> {
        let mut layers =
            self.space(space).flat.iter().flat_map(|flat| &flat.layers).filter(|own| own.can_collide);
        layers.find_map(|layer| {
            let place = layer.cell_at(point);
            let cell = self.tiles(layer).get(place);
            let is_whole = || wanted != Collision::Solid || layer.grid.kinds[&cell.id()].outlines.is_empty();
            (layer.grid.collision_of(cell) == wanted && is_whole()).then(|| layer.corner_of(place + 1).y)
        })
    }

    /// It works in metres from where the character was, so it is as exact far from the origin as near.
    fn step_walker(&mut self, id: EntityId, space: SpaceId, moved: &Moved, step_s: f64) -> Result<()> {
        let (mut walker, before, physique) =
            (self.walker(id)?.clone(), self.pose(id)?, self.identity(id)?.physique);
        let (mut origin, meets_tiles) = (before.position.xy(), physique.passes & TERRAIN_LAYER == 0);
        for _ in 0..MOST_RISE * i32::from(meets_tiles && !walker.settings.is_top_down) {
            let Some(top_m) =
                self.tile_collides(space, origin + DVec2::Y * walker.size_m.y / 2.0, Collision::Solid)
            else {
                break;
            };
            (origin.y, walker.is_placed) = (top_m, true);
        }
        let on_floor = |walker: &Walker| {
            walker.floor.and_then(|floor| Some((floor, *self.flat_body(floor.owner)?.position())))
        };
        let carry = on_floor(&walker)
            .filter(|(floor, _)| moved.get(floor.owner).is_some())
            .map(|(floor, pose)| from_rapier(pose * to_rapier(floor.anchor)) - origin);
        let reach_m = walker.reach_m(step_s) + carry.map_or(0.0, DVec2::length);
        let (area, own_groups) = (
            [origin - reach_m, origin + reach_m + DVec2::Y * walker.size_m.y],
            groups(physique.layer, physique.passes),
        );
        let mut near = self.colliders_in(space, area);
        near.retain(|own| family_of(own) != id && own.collision_groups().test(own_groups));
        let mut mover = self.mover(&walker, &physique, &near, (space, area), origin);

        let mut feet = DVec2::ZERO;
        if let Some((carry, floor)) = carry.zip(walker.floor) {
            feet = mover.carried(floor.owner, carry);
        }
        walker.carried = carry.map_or(DVec2::ZERO, |own| own / step_s);
        let floor_owner = walker.floor_entity();
        for (owner, was) in near
            .iter()
            .map(|own| entity_of(own))
            .filter(|own| Some(*own) != floor_owner)
            .filter_map(|own| Some((own, moved.get(own)?)))
        {
            let (point, body) = (to_rapier(origin + feet), self.flat_body(owner).expect("it has just moved"));
            feet = mover.pushed(
                owner,
                feet,
                from_rapier(body.position() * was.inverse_transform_point(point) - point),
            );
        }
        feet = mover.freed(feet);
        if std::mem::take(&mut walker.is_placed) {
            walker.find_floor(&mover, feet);
        }
        let is_ladder = |point: DVec2| {
            let is_one = |own: &&Collider| {
                self.identity(entity_of(own)).is_ok_and(|own| own.physique.flat.is_ladder)
                    && own.shape().contains_point(own.position(), to_rapier(origin + point))
            };
            self.tile_collides(space, origin + point, Collision::Ladder).is_some() || near.iter().any(is_one)
        };
        let gravity = self.space(space).gravity.unwrap_or(GRAVITY_M_PER_S2) * physique.gravity;
        let (ridden, mut met) = (feet, Scratch::new());
        feet = walker.step(&mut mover, feet, &Air { gravity, step_s, is_ladder: &is_ladder }, &mut met);
        let has_kept_place = walker.floor_entity() == floor_owner
            && feet.x == ridden.x
            && carry.is_some_and(|own| (own.x - feet.x).abs() < HAIR_M);
        if let Some((floor, pose)) = on_floor(&walker).filter(|_| !has_kept_place) {
            walker.floor = Some(super::walker::Floor {
                anchor: from_rapier(pose.inverse_transform_point(to_rapier(origin + feet))),
                ..floor
            });
        }
        let touches = touched(&mover, &near, origin, feet, &met);
        drop(near);
        self.settle_walker(
            id,
            walker,
            Pose { position: within_world((origin + feet).extend(before.position.z)), ..before },
            touches,
            step_s,
        )
    }

    fn mover(
        &self,
        walker: &Walker,
        physique: &Physique,
        near: &[&Collider],
        (space, area): (SpaceId, [DVec2; 2]),
        origin: DVec2,
    ) -> Mover {
        let mut walls = Scratch::new();
        self.tile_edges(
            space,
            area,
            origin,
            |_| physique.passes & TERRAIN_LAYER == 0,
            |edge| walls.push(Wall { edge, owner: GROUND }),
        );
        for own in near {
            let (owner, is_character) = (entity_of(own), own.active_events().is_empty());
            if self.identity(owner).is_ok_and(|own| own.physique.flat.is_ladder) {
                edges_of(own, origin, &mut |edge| {
                    walls.extend((edge.normal().y > 0.5).then_some(Wall {
                        edge: karst_world::tiles::Edge { is_one_way: true, ..edge },
                        owner,
                    }))
                });
            } else if !own.is_sensor() && (!is_character || (physique.solid && !physique.sensor)) {
                edges_of(own, origin, &mut |edge| walls.push(Wall { edge, owner }));
            }
        }
        let floor_normal_y =
            if walker.settings.is_top_down { 2.0 } else { walker.shared.max_slope_deg.to_radians().cos() };
        Mover {
            walls,
            half_m: walker.size_m / 2.0,
            step_m: walker.shared.step_m.unwrap_or(walker.size_m.y / 5.0),
            floor_normal_y,
            meets_one_ways: true,
        }
    }

    /// Where its feet are, if its floor is one that only the server moves.
    pub(crate) fn place_on_remote_floor(&self, walker: &Walker) -> Option<DVec2> {
        let floor = walker.floor.filter(|own| self.is_remote(own.owner) && self.is_steerable(own.owner))?;
        Some(from_rapier(self.flat_body(floor.owner)?.position() * to_rapier(floor.anchor)))
    }

    /// Tells of its contacts, lets it push and weigh on bodies, and lets its floor answer.
    fn settle_walker(
        &mut self,
        id: EntityId,
        mut walker: Walker,
        pose: Pose,
        touches: Scratch<(EntityId, Blow)>,
        step_s: f64,
    ) -> Result<()> {
        let (mass_kg, space) = (self.flat_mass_kg(id), self.identity(id)?.space);
        let gravity = self.space(space).gravity.unwrap_or(GRAVITY_M_PER_S2);
        for (other, blow) in touches {
            self.space_mut(space).physics.touches.feel(
                id,
                other,
                Blow { impulse: blow.impulse * mass_kg, ..blow },
            );
            let Some((speed, weight_kg)) = self
                .flat_body(other)
                .filter(|body| body.is_dynamic())
                .map(|body| (-from_rapier(body.linvel()).dot(blow.normal.xy()), body.mass()))
            else {
                continue;
            };
            if walker.floor_entity() == Some(other) {
                self.apply_flat_impulse(
                    other,
                    DVec2::NEG_Y * mass_kg.min(4.0 * weight_kg) * gravity * step_s,
                    Some(pose.position.xy()),
                    0.0,
                );
            } else if blow.impulse > speed.max(0.0) {
                let push = (weight_kg * (blow.impulse - speed)).min(mass_kg * PUSH * step_s);
                self.apply_flat_impulse(other, -blow.normal.xy() * push, None, 0.0);
                walker.keep_pushing(-blow.normal.xy() * (speed + push / weight_kg).clamp(0.0, blow.impulse));
            }
        }
        if let Some(floor) = walker.floor_entity() {
            let rebound = walker
                .landing_speed
                .map(|speed| speed * self.identity(floor).map_or(0.0, |own| own.physique.bounce))
                .filter(|speed| *speed > 1.0);
            self.tread_on(floor).or(rebound).into_iter().for_each(|speed| walker.bounce(speed));
        }
        let (physics, placed) = (self.physics_in(space), rapier_pose(pose.position, DQuat::IDENTITY));
        if let Some(body) =
            physics.bodies.get(&id).copied().filter(|body| *physics.rapier.bodies[*body].position() != placed)
        {
            physics.teleport(body, placed);
        }
        *self.walker(id)? = walker;
        self.record_move(id, pose);
        Ok(())
    }
}

/// Each blow has the speed at which it was met as its impulse.
fn touched(
    mover: &Mover,
    near: &[&Collider],
    origin: DVec2,
    feet: DVec2,
    met: &[(Stop, f64)],
) -> Scratch<(EntityId, Blow)> {
    let middle = origin + feet + DVec2::Y * mover.half_m.y;
    let blow = |normal: DVec2, impulse: f64| Blow {
        position: (middle - normal * mover.half_m).extend(0.0),
        normal: normal.extend(0.0),
        impulse,
    };
    let mut touches: Scratch<_> =
        met.iter().map(|(stop, speed)| (stop.owner, blow(stop.normal, speed.max(0.0)))).collect();
    let mut add = |owner: EntityId, normal: DVec2| {
        touches.extend(touches.iter().all(|own| own.0 != owner).then(|| (owner, blow(normal, 0.0))))
    };
    for way in [DVec2::NEG_Y, DVec2::X, DVec2::NEG_X, DVec2::Y] {
        mover
            .walls
            .iter()
            .filter_map(|wall| mover.meet(wall, feet, way * TOUCH_M))
            .for_each(|stop| add(stop.owner, stop.normal));
    }
    let (shape, pose) = (Cuboid::new(to_rapier(mover.half_m)), Placing::from_translation(to_rapier(middle)));
    for own in near.iter().filter(|own| {
        !contacts::is_one_way(own)
            && query::intersection_test(&pose, &shape, own.position(), own.shape())
                .is_ok_and(|found| found.intersecting)
    }) {
        add(entity_of(own), (middle - from_rapier(own.translation())).normalize_or(DVec2::Y));
    }
    touches
}
