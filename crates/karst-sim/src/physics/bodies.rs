//! Gives entities their rigid bodies, and keeps those in step with what scripts do.

use std::sync::Arc;

use glam::{DQuat, DVec3};
use karst_core::{Error, Result};
use rapier3d_f64::prelude::{
    ActiveCollisionTypes, ActiveHooks, CoefficientCombineRule, ColliderBuilder, LockedAxes, PhysicsWorld,
    RigidBodyBuilder, RigidBodyType,
};

use super::colliders::level_shape;
use super::{
    Body, Character, Driven, Joint, Loose, Ragdoll, groups, insert, rapier_pose, teleport, to_rapier,
    user_data,
};
use crate::entity::{Appearance, Motion};
use crate::{BodyKind, EntityId, Identity, Physique, Pose, World};

/// In kg/m³: that of a wooden crate, so that a character can shift one and water bears it up.
const DENSITY: f64 = 200.0;
const LIGHT_KG: f64 = 250.0;

/// A kinematic body that is put further than this has been teleported, and carries nothing along.
pub(super) const MAX_CARRY_M: f64 = 5.0;

impl World {
    /// Chunks that have colliders.
    pub fn solid_chunks(&self) -> usize {
        self.spaces.iter().map(|space| space.physics.ground.chunks()).sum()
    }

    /// Builds its body anew.
    pub fn set_physique(&mut self, id: EntityId, change: impl FnOnce(&mut Physique)) -> Result<()> {
        let (mut identity, velocities) = (Identity::clone(&*self.identity(id)?), self.velocities(id)?);
        let before = identity.physique;
        change(&mut identity.physique);
        if identity.physique.body != before.body
            && (self.entity(id)?.has::<Character>() || self.as_walker(id).is_some())
        {
            return Err(Error::new("a character is always kinematic")
                .remedy("make it a ragdoll, or spawn another entity"));
        }
        if identity.physique.body != BodyKind::Static && matches!(identity.form, Some(crate::Form::Level(..)))
        {
            return Err(Error::new("a level is always static")
                .remedy("move its nodes, or spawn it with `level = false`"));
        }
        if identity.physique != before {
            self.add(id, Arc::new(identity));
            self.rebuild_body(id, velocities);
        }
        Ok(())
    }

    pub(crate) fn rebuild_body(&mut self, id: EntityId, velocities: [DVec3; 2]) {
        self.remove_bodies(id);
        self.add_body(id, velocities);
        self.dependents_of(id).collect::<Vec<_>>().into_iter().for_each(|joint| self.link(joint));
    }

    /// For an entity that is known to exist.
    pub(super) fn rapier_mut(&mut self, id: EntityId) -> &mut PhysicsWorld {
        let space = self.identity(id).expect("the entity exists").space;
        &mut self.space_mut(space).physics.rapier
    }

    pub(crate) fn add_body(&mut self, id: EntityId, velocities @ [linear, angular]: [DVec3; 2]) {
        if self.is_distant(id) {
            return;
        }
        if self.is_in_flat(id) {
            return self.add_flat_body(id, velocities);
        }
        let entity = self.entity(id).expect("the entity exists");
        if entity.has::<Ragdoll>() {
            return self.add_limbs(id);
        }
        let (identity, pose) = (
            Arc::clone(&*entity.get::<&Arc<Identity>>().expect("it has one")),
            self.pose(id).expect("it has one"),
        );
        let (physique, is_character) = (identity.physique, entity.has::<Character>());
        let has_shape =
            is_character || identity.form.is_some() || physique.sensor || physique.collider.is_some();
        let builder = match physique.body {
            BodyKind::Static if !has_shape || !(physique.solid || physique.sensor) => return,
            BodyKind::Static => RigidBodyBuilder::fixed(),
            BodyKind::Kinematic => RigidBodyBuilder::kinematic_position_based(),
            BodyKind::Dynamic => RigidBodyBuilder::dynamic()
                .linvel(to_rapier(linear))
                .angvel(to_rapier(angular))
                .gravity_scale(physique.gravity)
                .linear_damping(physique.drag)
                // Nothing else would ever stop a ball rolling.
                .angular_damping(physique.drag.max(0.3))
                .locked_axes(if physique.upright { LockedAxes::ROTATION_LOCKED } else { LockedAxes::empty() })
                // With no collider to give it mass, gravity would not move it.
                .additional_mass(if has_shape { 0.0 } else { physique.mass_kg.unwrap_or(1.0) }),
        };
        let placed = rapier_pose(pose.position, if is_character { DQuat::IDENTITY } else { pose.rotation });
        let body = Body(self.rapier_mut(id).insert_body(builder.pose(placed).user_data(user_data(id, 0))));
        self.add(id, body);
        self.mark_mover(id, velocities, false);
        if has_shape {
            self.fit_collider(id, body);
        }
    }

    /// Gives a restored entity its body, unless physics has come back whole.
    pub(crate) fn revive(&mut self, id: EntityId, velocities: [DVec3; 2], is_frozen: bool, has_body: bool) {
        if !has_body {
            self.add_body(id, velocities);
        }
        let Some(Body(body)) = self.copy_of(id) else { return };
        self.mark_mover(id, velocities, is_frozen);
        if is_frozen && !has_body {
            self.rapier_mut(id).bodies[body].set_body_type(RigidBodyType::Fixed, false);
        }
    }

    fn mark_mover(&mut self, id: EntityId, velocities: [DVec3; 2], is_frozen: bool) {
        let kind = self.identity(id).expect("the entity exists").physique.body;
        match kind {
            BodyKind::Dynamic => self.add(id, Loose { frozen: is_frozen.then_some(velocities) }),
            BodyKind::Kinematic if self.as_character(id).is_none() => self.add(id, Driven(velocities)),
            _ => {}
        }
    }

    pub(crate) fn refit_body(&mut self, id: EntityId) {
        self.copy_of(id).into_iter().for_each(|body| self.fit_collider(id, body));
    }

    /// Gives `body` the collider for its entity's form and present scale.
    pub(super) fn fit_collider(&mut self, id: EntityId, Body(body): Body) {
        let (family, scale) = (self.forebear(id), self.pose(id).expect("the entity exists").scale);
        let level = self.level_triangles(id).map(|triangles| level_shape(triangles, scale));
        type Parts<'a> = (&'a Arc<Identity>, &'a Motion, Option<&'a Appearance>, Option<&'a Character>);
        let (identity, motion, look, character) =
            self.entities.query_one_mut::<Parts>(self.handles[&id]).expect("every entity has these");
        let (physics, physique) = (&mut self.spaces[identity.space.0 as usize].physics, &identity.physique);
        let collider = match (character, level) {
            (Some(character), _) => character.collider(motion.pose.scale),
            (None, Some(Some(shape))) => ColliderBuilder::new(shape),
            (None, Some(None)) => return,
            (None, None) => physics.model_shapes.collider(identity, look, motion.pose.scale, &self.models),
        };
        let rapier = &mut physics.rapier;
        if let Some(old) = rapier.bodies[body].colliders().first().copied() {
            rapier.remove_collider(old);
        }
        let collider = dressed(collider, physique, id, family);
        let collider =
            physique.mass_kg.map_or(collider.clone().density(DENSITY), |mass_kg| collider.mass(mass_kg));
        // A client's own car would stop dead at a crate that only the server can push, so it passes through light ones.
        let is_light = physique.stands_in && collider.build().mass() < LIGHT_KG;
        let collider = if is_light { collider.solver_groups(groups(0, !0)) } else { collider };
        let handle = insert(rapier, collider, Some(body));
        // A character finds its own contacts, and this tells the others to ignore Rapier's.
        if character.is_some() {
            rapier.colliders[handle].set_active_events(Default::default());
        }
        rapier.bodies[body].recompute_mass_properties_from_colliders(&rapier.colliders);
    }

    /// After it, or one of its ancestors, has changed parents.
    pub(crate) fn mark_family(&mut self, id: EntityId) {
        if self.is_in_flat(id) {
            return self.refit_flat_collider(id);
        }
        let (family, Some(Body(body))) = (self.forebear(id), self.copy_of(id)) else { return };
        let rapier = self.rapier_mut(id);
        for &handle in rapier.bodies[body].colliders() {
            rapier.colliders[handle].user_data = user_data(id, family.0);
            let kept = rapier.colliders[handle].active_hooks() & ActiveHooks::MODIFY_SOLVER_CONTACTS;
            rapier.colliders[handle].set_active_hooks(family_hooks(id, family) | kept);
        }
    }

    /// Follows a change of pose that did not come from physics.
    pub(crate) fn place_body(&mut self, id: EntityId, before: Pose) {
        if self.is_in_flat(id) {
            return self.place_flat_body(id, before);
        }
        let pose = self.pose(id).expect("it has just moved");
        self.shift_limbs(id, pose.position - before.position);
        let Some(body) = self.copy_of::<Body>(id) else { return };
        let is_character = self
            .as_character(id)
            .map(|mut character| character.teleported(pose.position - before.position))
            .is_some();
        // The next step sweeps it there, so that it carries and pushes what it meets.
        let is_swept = self.entity(id).is_ok_and(|entity| entity.has::<Driven>())
            && pose.position.distance(before.position) <= MAX_CARRY_M;
        let rapier = self.rapier_mut(id);
        if is_character && pose.position != before.position {
            teleport(rapier, body.0, rapier_pose(pose.position, DQuat::IDENTITY));
        } else if !is_character && !is_swept {
            teleport(rapier, body.0, rapier_pose(pose.position, pose.rotation));
        }
        if pose.scale != before.scale && !rapier.bodies[body.0].colliders().is_empty() {
            self.fit_collider(id, body);
        }
    }

    pub(crate) fn remove_physics(&mut self, id: EntityId) {
        self.remove_bodies(id);
        if let Some(joint) = self.copy_of::<Joint>(id) {
            self.unlink(id);
            joint.ends().for_each(|end| _ = self.dependents.remove(&(end, id)));
        }
    }

    /// Takes it out of its space's physics, before it goes to another that is `shift` away.
    pub(crate) fn leave_physics(&mut self, id: EntityId, shift: DVec3) {
        self.shift_limbs(id, shift);
        if self.copy_of::<Joint>(id).is_some() {
            self.unlink(id)
        } else {
            self.remove_bodies(id)
        }
        self.as_walker(id).iter_mut().for_each(|own| own.teleported(f64::INFINITY));
        self.as_character(id).iter_mut().for_each(|own| own.teleported(DVec3::INFINITY));
    }

    pub(super) fn remove_bodies(&mut self, id: EntityId) {
        if self.is_in_flat(id) {
            return self.remove_flat_body(id);
        }
        let limbs = self.take::<super::ragdoll::Limbs>(id).into_iter().flat_map(|limbs| limbs.0);
        for body in limbs.chain(self.take::<Body>(id).map(|body| body.0)) {
            self.rapier_mut(id).remove_body(body);
        }
        let _ = (self.take::<Loose>(id), self.take::<Driven>(id));
    }
}

/// A collider with an entity's surface, layer and family.
pub(super) fn dressed(
    collider: ColliderBuilder,
    physique: &Physique,
    id: EntityId,
    family: EntityId,
) -> ColliderBuilder {
    let is_felt = physique.solid || physique.sensor;
    let pairs = if physique.sensor {
        ActiveCollisionTypes::all() - ActiveCollisionTypes::FIXED_FIXED
    } else {
        Default::default()
    };
    // The ground is there only near what could land on it, so a sensor that cannot would notice it by fits.
    let passes = physique.passes
        | if physique.sensor && physique.body != BodyKind::Dynamic { super::TERRAIN_LAYER } else { 0 };
    collider
        .friction(physique.friction)
        .friction_combine_rule(CoefficientCombineRule::Min)
        .restitution(physique.bounce)
        .restitution_combine_rule(CoefficientCombineRule::Max)
        .sensor(physique.sensor || !physique.solid)
        .active_collision_types(pairs)
        .collision_groups(if is_felt { groups(physique.layer, passes) } else { groups(0, !0) })
        .active_hooks(family_hooks(id, family))
        .user_data(user_data(id, family.0))
}

fn family_hooks(id: EntityId, family: EntityId) -> ActiveHooks {
    if id == family {
        ActiveHooks::empty()
    } else {
        ActiveHooks::FILTER_CONTACT_PAIRS | ActiveHooks::FILTER_INTERSECTION_PAIR
    }
}
