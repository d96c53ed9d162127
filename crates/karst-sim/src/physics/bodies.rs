//! Keeps entities and their rigid bodies in step.

use glam::{DQuat, DVec3, Vec3Swizzles};
use karst_core::{Result, TICK_SECONDS, WORLD_LIMIT_M};
use karst_world::Terrain;
use rapier3d_f64::prelude::{ColliderBuilder, PhysicsWorld, RigidBodyBuilder, Vector};

use super::ground::Footprint;
use super::{Body, Character, Physics, from_rapier, rapier_pose, to_rapier};
use crate::entity::{Appearance, Identity, Motion};
use crate::spawn::static_velocity;
use crate::{BodyKind, EntityId, Pose, SpaceId, World};

/// Marks the entities that physics moves, so that a step never visits the static ones.
struct Moves;

impl World {
    pub fn velocity(&self, id: EntityId) -> Result<DVec3> {
        if let Some(character) = self.entity(id)?.get::<&Character>() {
            return Ok(character.velocity());
        }
        Ok(self.body(id).map_or(DVec3::ZERO, |(body, space)| self.space(space).physics.velocities(body)[0]))
    }

    pub fn set_velocity(&mut self, id: EntityId, velocity: DVec3) -> Result<()> {
        if let Some(mut character) = self.entity(id)?.get::<&mut Character>() {
            character.launch(velocity);
            return Ok(());
        }
        match self.body(id).filter(|_| self.entity(id).is_ok_and(|entity| entity.has::<Moves>())) {
            Some((body, space)) => {
                self.space_mut(space).physics.rapier.bodies[body.0].set_linvel(to_rapier(velocity), true)
            }
            None if velocity == DVec3::ZERO => {}
            None => return Err(static_velocity()),
        }
        Ok(())
    }

    /// Chunks that have colliders.
    pub fn solid_chunks(&self) -> usize {
        self.spaces.iter().map(|space| space.physics.ground.chunks()).sum()
    }

    pub(crate) fn step_physics(&mut self) {
        let mut movers: Vec<(EntityId, Body, SpaceId)> =
            (self.entities.query_mut::<(&EntityId, &Body, &Identity)>())
                .with::<&Moves>()
                .into_iter()
                .map(|(id, body, identity)| (*id, *body, identity.space))
                .collect();
        movers.sort_unstable_by_key(|(id, ..)| *id);

        for index in (0..self.spaces.len() as u32).map(SpaceId) {
            let in_space = movers.iter().filter(|(.., space)| *space == index);
            let footprints: Vec<Footprint> =
                in_space.filter_map(|(id, body, _)| self.footprint(*id, *body, index)).collect();
            let space = self.space_mut(index);
            let Physics { rapier, ground, .. } = &mut space.physics;
            if let Some(terrain) = &space.terrain {
                ground.cover(rapier, terrain, &space.scatters, &footprints);
            }
            rapier.step();
        }

        // Characters go after the step, which is what makes new colliders visible to queries.
        for (id, body, space) in movers {
            let floor = self.entity(id).ok().and_then(|entity| entity.get::<&Character>()?.floor_entity());
            let floor = floor.and_then(|floor| self.body(floor)).map(|(floor, _)| floor.0);
            let space = &mut self.spaces[space.0 as usize];
            let parts = self.entities.query_one_mut::<(&Motion, Option<&mut Character>)>(self.handles[&id]);
            let (motion, character) = parts.expect("every entity has a pose");
            let (rapier, terrain, mut pose) =
                (&mut space.physics.rapier, space.terrain.as_deref(), motion.pose);
            if let Some(character) = character {
                pose.position =
                    character.step(rapier, [Some(body.0), floor], terrain, pose.position, pose.scale);
                rapier.bodies[body.0].set_next_kinematic_translation(to_rapier(pose.position));
            } else {
                terrain.into_iter().for_each(|terrain| surface(rapier, body, terrain));
                let moved = rapier.bodies[body.0].position();
                pose.position = from_rapier(moved.translation);
                pose.rotation = DQuat::from_array(moved.rotation.to_array());
            }
            pose.position = pose.position.clamp(DVec3::splat(-WORLD_LIMIT_M), DVec3::splat(WORLD_LIMIT_M));
            self.record_move(id, pose);
        }
    }

    fn footprint(&self, id: EntityId, body: Body, space: SpaceId) -> Option<Footprint> {
        let (entity, rapier) = (self.entity(id).ok()?, &self.space(space).physics.rapier);
        let body = &rapier.bodies[body.0];
        let speed = match entity.get::<&Character>() {
            Some(character) => character.level_speed(),
            None => body.is_dynamic().then(|| body.linvel().length())?,
        };
        let sphere = rapier.colliders[*body.colliders().first()?].shape().compute_local_bounding_sphere();
        let reach_m = sphere.center.length() + sphere.radius + speed * TICK_SECONDS;
        Some(Footprint { place: entity.get::<&Motion>()?.pose.position.xz(), reach_m })
    }

    fn body(&self, id: EntityId) -> Option<(Body, SpaceId)> {
        let entity = self.entity(id).ok()?;
        Some((*entity.get::<&Body>()?, entity.get::<&Identity>()?.space))
    }

    pub(crate) fn add_body(&mut self, id: EntityId, velocity: DVec3) {
        let handle = self.handles[&id];
        let parts = self.entities.query_one_mut::<(&Identity, &Motion, Option<&Character>)>(handle);
        let (identity, motion, character) = parts.expect("every entity has these");
        let pose = rapier_pose(motion.pose.position, motion.pose.rotation);
        let builder = match identity.body {
            _ if character.is_some() => {
                RigidBodyBuilder::kinematic_position_based().translation(pose.translation)
            }
            BodyKind::Static if !identity.solid || identity.form.is_none() => return,
            BodyKind::Static => RigidBodyBuilder::fixed().pose(pose),
            BodyKind::Kinematic => {
                RigidBodyBuilder::kinematic_velocity_based().pose(pose).linvel(to_rapier(velocity))
            }
            BodyKind::Dynamic => {
                RigidBodyBuilder::dynamic().pose(pose).linvel(to_rapier(velocity)).ccd_enabled(true)
            }
        };
        // With no collider to give it mass, gravity would not move it.
        let builder = if identity.form.is_none() { builder.additional_mass(1.0) } else { builder };
        let body = Body(
            self.spaces[identity.space.0 as usize].physics.rapier.insert_body(builder.user_data(id.0.into())),
        );
        let added = if identity.body == BodyKind::Static {
            self.entities.insert(handle, (body,))
        } else {
            self.entities.insert(handle, (body, Moves))
        };
        added.expect("the entity was just looked up");
        self.fit_collider(id, body);
    }

    /// Gives `body` the collider for its entity's form and present scale.
    fn fit_collider(&mut self, id: EntityId, body: Body) {
        type Parts<'a> = (&'a Identity, &'a Motion, Option<&'a Appearance>, Option<&'a Character>);
        let parts = self.entities.query_one_mut::<Parts>(self.handles[&id]);
        let (identity, motion, appearance, character) = parts.expect("every entity has these");
        let Physics { rapier, model_shapes, .. } = &mut self.spaces[identity.space.0 as usize].physics;
        let scale = motion.pose.scale;
        let collider = match (character, appearance) {
            (Some(character), _) => character.collider(scale),
            (None, Some(look)) => {
                ColliderBuilder::new(model_shapes.shape(identity, look, scale, &self.models))
            }
            (None, None) => return,
        };
        if let Some(old) = rapier.bodies[body.0].colliders().first().copied() {
            rapier.remove_collider(old);
        }
        rapier.insert_collider(collider.density(1_000.0).sensor(!identity.solid), Some(body.0));
    }

    /// Follows a change of pose that did not come from physics.
    pub(crate) fn place_body(&mut self, id: EntityId, before: Pose) {
        let (Some((body, space)), Ok(pose)) = (self.body(id), self.pose(id)) else { return };
        let character = self.entities.query_one_mut::<&mut Character>(self.handles[&id]).ok();
        let rigid_body = &mut self.spaces[space.0 as usize].physics.rapier.bodies[body.0];
        match character {
            // A character's capsule stays upright, so turning it changes nothing here.
            Some(_) if pose.position == before.position => {}
            Some(character) => {
                character.teleported(pose.position - before.position);
                rigid_body.set_translation(to_rapier(pose.position), true);
            }
            None => rigid_body.set_position(rapier_pose(pose.position, pose.rotation), true),
        }
        if pose.scale != before.scale {
            self.fit_collider(id, body);
        }
    }

    pub(crate) fn remove_body(&mut self, id: EntityId) {
        if let Some((body, space)) = self.body(id) {
            self.space_mut(space).physics.rapier.remove_body(body.0);
        }
    }
}

/// Puts a dynamic body that is falling under the terrain back on it. Only a script can get it there.
fn surface(rapier: &mut PhysicsWorld, body: Body, terrain: &Terrain) {
    const FALLING: f64 = -2.0;
    let rigid_body = &rapier.bodies[body.0];
    let Some(collider) = rigid_body.colliders().first().map(|collider| &rapier.colliders[*collider]) else {
        return;
    };
    if rigid_body.is_dynamic() && rigid_body.linvel().y < FALLING && !collider.is_sensor() {
        let bounds = collider.compute_aabb();
        let ground_m = terrain.height_m(from_rapier(bounds.center()).xz());
        if bounds.maxs.y < ground_m {
            let rigid_body = &mut rapier.bodies[body.0];
            rigid_body
                .set_translation(rigid_body.translation() + Vector::Y * (ground_m - bounds.mins.y), true);
            rigid_body.set_linvel(Vector::ZERO, true);
        }
    }
}
