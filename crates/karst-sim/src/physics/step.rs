//! One step of physics, from top to bottom.

use std::sync::Arc;

use crate::sharing::Remote;
use glam::{DQuat, DVec3, Vec3Swizzles};
use karst_core::terrain::ChunkKey;
use karst_mem::Scratch;
use rapier3d_f64::prelude::{RigidBodyHandle, RigidBodyType, Vector};

use super::character::Surroundings;
use super::ragdoll::Limbs;
use super::{
    Body, Character, Driven, Loose, Physics, from_rapier, own_pose, rapier_pose, teleport, to_rapier, water,
};
use crate::entity::Motion;
use crate::family::within_world;
use crate::levels::Waters;
use crate::space::Scenery;
use crate::{EntityId, GRAVITY_M_PER_S2, Identity, Pose, SpaceId, World};

pub(crate) const AWAKE_RANGE_M: f64 = 256.0;

/// What need not be done in every tick is done in one of this many.
const SELDOM: u64 = 16;

impl World {
    pub(crate) fn step_physics(&mut self, step_s: f64) -> karst_core::Result<()> {
        if self.tick.is_multiple_of(SELDOM) {
            self.freeze_far_bodies();
        }
        self.drive_kinematics(step_s);
        self.unbury_characters();
        self.cover_ground(step_s);
        self.step_vehicles(step_s);
        let waters: Scratch<Waters> =
            (0..self.spaces.len() as u32).map(|space| self.waters(SpaceId(space))).collect();
        for (space, waters) in
            self.spaces.iter_mut().zip(&waters).filter(|(space, _)| space.flat.is_none() && !space.is_still)
        {
            let gravity = space.gravity.unwrap_or(GRAVITY_M_PER_S2);
            let Physics { rapier, touches, .. } = &mut space.physics;
            if rapier.gravity.y != -gravity {
                rapier.gravity = Vector::NEG_Y * gravity;
                rapier.wake_up_all(true);
            }
            rapier.integration_parameters.dt = step_s;
            water::float(rapier, waters);
            super::impacts::prepare(rapier, touches);
            touches.step(rapier);
        }
        self.follow_bodies();
        self.follow_limbs();
        self.step_characters(step_s, &waters);
        self.break_joints(step_s);
        for space in (0..self.spaces.len() as u32).map(SpaceId) {
            (self.is_flat(space) && !self.space(space).is_still)
                .then(|| self.step_flat_physics(space, step_s))
                .transpose()?;
        }
        self.spaces
            .iter_mut()
            .filter(|space| !space.is_still)
            .for_each(|space| space.physics.touches.report(&mut self.contacts));
        Ok(())
    }

    /// Fixes the bodies in chunks that nobody is near, and frees them when someone comes. They stay
    /// solid meanwhile, so that a pile across the border keeps its shape.
    fn freeze_far_bodies(&mut self) {
        let cameras = self.players.values().map(|player| {
            (player.camera.space, self.camera(&player.camera, player.input.look(), 1.0).position)
        });
        let mut anchors: Scratch<(SpaceId, DVec3)> = cameras.collect();
        let characters = self.entities.query_mut::<(&Arc<Identity>, &Motion)>().with::<&Character>();
        anchors
            .extend(characters.into_iter().map(|(identity, motion)| (identity.space, motion.pose.position)));

        let mut known = std::mem::take(&mut self.awake_chunks);
        let mut changes = Vec::new();
        for (id, identity, motion, loose) in
            self.entities.query_mut::<(&EntityId, &Arc<Identity>, &Motion, &Loose)>()
        {
            let (place, range_m) = (
                motion.pose.position.xz(),
                self.spaces[identity.space.0 as usize].awake_range_m.unwrap_or(AWAKE_RANGE_M),
            );
            let chunk = ChunkKey::covering(place, place, 0).next().expect("a point is in a chunk");
            let is_near = |(space, anchor): &(SpaceId, DVec3)| {
                *space == identity.space
                    && anchor
                        .xz()
                        .clamp(chunk.corner(), chunk.corner() + chunk.size_m())
                        .distance(anchor.xz())
                        <= range_m
            };
            let is_awake =
                *known.entry((identity.space.0, chunk)).or_insert_with(|| anchors.iter().any(is_near));
            if (is_awake || identity.physique.stays_awake || identity.owner.is_some())
                == loose.frozen.is_some()
            {
                changes.push(*id);
            }
        }
        known.clear();
        self.awake_chunks = known;
        changes.sort_unstable();
        for id in changes {
            let (velocities, Body(body)) =
                (self.velocities(id).expect("it was just listed"), self.copy_of(id).expect("it is dynamic"));
            let body = &mut self.rapier_mut(id).bodies[body];
            let freezes = body.is_dynamic();
            body.set_body_type(if freezes { RigidBodyType::Fixed } else { RigidBodyType::Dynamic }, true);
            body.set_linvel(to_rapier(velocities[0]), true);
            body.set_angvel(to_rapier(velocities[1]), true);
            self.add(id, Loose { frozen: freezes.then_some(velocities) });
        }
    }

    fn drive_kinematics(&mut self, step_s: f64) {
        for id in self.running_with::<Driven>() {
            let parts = self
                .entities
                .query_one_mut::<(&Driven, &Motion, &Body)>(self.handles[&id])
                .expect("it was just listed");
            let (&Driven([linear, angular]), &Motion { mut pose, .. }, &Body(body)) = parts;
            pose.position = within_world(pose.position + linear * step_s);
            if angular != DVec3::ZERO {
                pose.rotation = (DQuat::from_scaled_axis(angular * step_s) * pose.rotation).normalize();
            }
            self.record_move(id, pose);
            let (bodies, next) = (&mut self.rapier_mut(id).bodies, rapier_pose(pose.position, pose.rotation));
            if *bodies[body].position() != next {
                bodies[body].set_next_kinematic_position(next);
            }
        }
    }

    fn cover_ground(&mut self, step_s: f64) {
        for index in 0..self.spaces.len() {
            let (blocks, space) = (self.blocks(SpaceId(index as u32)), &mut self.spaces[index]);
            if space.is_still || (space.terrain.is_none() && blocks.is_none()) {
                continue;
            }
            let Physics { rapier, ground, blocks: patches, .. } = &mut space.physics;
            let bodies =
                rapier.bodies.iter().filter(|(_, body)| body.is_dynamic()).filter_map(|(_, body)| {
                    let collider = &rapier.colliders[*body.colliders().first()?];
                    let sphere = collider.shape().compute_local_bounding_sphere();
                    let reach_m = sphere.center.abs().element_sum()
                        + sphere.radius
                        + body.linvel().abs().element_sum() * step_s;
                    Some((from_rapier(collider.translation()), reach_m))
                });
            let characters = self
                .entities
                .query_mut::<(&Arc<Identity>, &Motion, &Character)>()
                .without::<&Remote>()
                .into_iter();
            let characters = characters.filter(|(identity, ..)| identity.space.0 as usize == index).map(
                |(_, motion, own)| {
                    (
                        motion.pose.position,
                        own.size_m(motion.pose.scale).1
                            + (own.level_speed() + own.velocity().y.abs()) * step_s,
                    )
                },
            );
            let movers: Scratch<(DVec3, f64)> = bodies.chain(characters).collect();
            if let Some(terrain) = &space.terrain {
                let needs =
                    movers.iter().map(|(place, reach_m)| (place.xz(), reach_m + space.placed_reach_m));
                ground.cover(
                    rapier,
                    Scenery { terrain, scatters: &space.scatters, placed: &space.placed },
                    needs,
                );
            }
            blocks.iter().for_each(|blocks| patches.cover(rapier, blocks, &movers));
        }
    }

    fn follow_bodies(&mut self) {
        let mut wanting: Vec<(EntityId, SpaceId, RigidBodyHandle)> = Vec::new();
        for (id, Body(handle), identity, motion) in
            self.entities.query_mut::<(&EntityId, &Body, &Arc<Identity>, &mut Motion)>().with::<&Loose>()
        {
            let space = if self.spaces.len() == 1 { SpaceId::default() } else { identity.space };
            let body = &self.spaces[space.0 as usize].physics.rapier.bodies[*handle];
            let (position, rotation) = own_pose(body.position());
            let pose = Pose { position: within_world(position), rotation, ..motion.pose };
            if pose != motion.pose && position.is_finite() && rotation.is_finite() {
                motion.move_to(pose, self.tick);
                self.unshown.list(*id, motion);
                let may_be_lost = body.linvel().y < -2.0 && (id.0 + self.tick).is_multiple_of(SELDOM);
                wanting.extend(may_be_lost.then_some((*id, space, *handle)));
            }
        }
        // Rapier remembers the order in which bodies were changed.
        wanting.sort_unstable_by_key(|(id, ..)| *id);
        for (_, space, handle) in wanting {
            let space = &mut self.spaces[space.0 as usize];
            let rapier = &mut space.physics.rapier;
            // Only a script can get a body under the terrain. It comes back up.
            let collider =
                rapier.bodies[handle].colliders().first().map(|collider| &rapier.colliders[*collider]);
            let meets_ground = |collider: &&rapier3d_f64::prelude::Collider| {
                !collider.is_sensor() && collider.collision_groups().filter.bits() & super::TERRAIN_LAYER != 0
            };
            let (Some(bounds), Some(terrain)) =
                (collider.filter(meets_ground).map(|collider| collider.compute_aabb()), &space.terrain)
            else {
                continue;
            };
            let ground_m = terrain.floor_m(from_rapier(bounds.center()).xz());
            if bounds.maxs.y < ground_m {
                let mut pose = *rapier.bodies[handle].position();
                pose.translation.y += ground_m - bounds.mins.y;
                teleport(rapier, handle, pose);
                rapier.bodies[handle].set_linvel(Vector::ZERO, true);
            }
        }
    }

    fn step_characters(&mut self, step_s: f64, waters: &[Waters]) {
        for id in self.running_with::<Character>() {
            let Some(body) = self
                .copy_of::<Body>(id)
                .filter(|_| self.entity(id).is_ok_and(|entity| !entity.has::<Limbs>()))
            else {
                continue;
            };
            let floor = self.as_character(id).and_then(|character| character.floor_entity());
            let (floor, family) = (floor.and_then(|floor| self.copy_of::<Body>(floor)), self.forebear(id));
            // What carries it has moved it already.
            if family != id || self.is_remote(id) {
                continue;
            }
            let parts =
                self.entities.query_one_mut::<(&Arc<Identity>, &Motion, &mut Character)>(self.handles[&id]);
            let (identity, &Motion { pose: before, .. }, character) = parts.expect("it was just listed");
            let (space, size_m) =
                (&mut self.spaces[identity.space.0 as usize], character.size_m(before.scale));
            let around = Surroundings {
                id,
                physique: &identity.physique,
                floor: floor.map(|floor| floor.0),
                water_level_m: waters[identity.space.0 as usize]
                    .level_m(before.position + DVec3::Y * size_m.1 / 2.0),
                terrain: space.terrain.as_deref(),
                step_s,
            };
            let mut pose = character.step(&mut space.physics, &around, before);
            pose.position = within_world(pose.position);
            if pose.position != before.position {
                teleport(&mut space.physics.rapier, body.0, rapier_pose(pose.position, DQuat::IDENTITY));
            }
            if character.size_m(before.scale) != size_m {
                self.fit_collider(id, body);
            }
            self.record_move(id, pose);
        }
    }
}
