//! Reading and changing how bodies move.

use glam::DVec3;
use karst_core::{Error, Result};
use karst_mem::Scratch;
use rapier3d_f64::prelude::{RigidBody, RigidBodyHandle};

use super::ragdoll::Limbs;
use super::{Body, Character, Driven, Loose, from_rapier, to_rapier};
use crate::spawn::static_velocity;
use crate::{EntityId, World};

const MAX_SPEED: f64 = 20_000.0;

impl World {
    pub fn as_character(&self, id: EntityId) -> Option<hecs::RefMut<'_, Character>> {
        self.optional(id)
    }

    pub fn character(&self, id: EntityId) -> Result<hecs::RefMut<'_, Character>> {
        self.entity(id)?.get::<&mut Character>().ok_or_else(|| {
            if self.as_walker(id).is_some() {
                return Error::new("this is for characters in 3D").remedy("leave it out");
            }
            Error::new(format!("entity {} is not a character", id.0))
                .remedy("spawn it with `character = true`")
        })
    }

    /// Linear, then angular.
    pub fn velocities(&self, id: EntityId) -> Result<[DVec3; 2]> {
        let entity = self.entity(id)?;
        if let Some(remote) = entity.get::<&crate::sharing::Remote>() {
            return Ok([remote.velocity, DVec3::ZERO]);
        }
        if self.is_in_flat(id) {
            return Ok(self.flat_velocities(id));
        }
        let own = (entity.get::<&Driven>().map(|driven| driven.0))
            .or_else(|| entity.get::<&Loose>()?.frozen)
            .or_else(|| {
                entity
                    .get::<&Character>()
                    .filter(|_| !entity.has::<Limbs>())
                    .map(|character| [character.velocity(), DVec3::ZERO])
            });
        let main = || {
            self.rigid_bodies(id)
                .next()
                .filter(|body| body.is_dynamic())
                .map(|body| [body.linvel(), body.angvel()].map(from_rapier))
        };
        Ok(own.or_else(main).unwrap_or_default())
    }

    /// 0 for what nothing can move.
    pub fn mass_kg(&self, id: EntityId) -> Result<f64> {
        if self.is_in_flat(id) {
            return Ok(self.flat_mass_kg(id));
        }
        let (entity, own) = (self.entity(id)?, self.identity(id)?.physique.mass_kg);
        if entity.has::<Character>() && !entity.has::<Limbs>() {
            return Ok(own.unwrap_or(Character::MASS_KG));
        }
        let is_loose = entity.has::<Loose>() || entity.has::<Limbs>();
        Ok(self
            .rigid_bodies(id)
            .filter(|_| is_loose)
            .map(|body| body.mass_properties().local_mprops.mass())
            .sum::<f64>()
            + 0.0)
    }

    /// `part` 0 is the linear one, and 1 the angular.
    pub fn set_velocity(&mut self, id: EntityId, part: usize, velocity: DVec3) -> Result<()> {
        if self.is_in_flat(id) {
            return self.set_flat_velocity(id, part, velocity);
        }
        let (entity, velocity) = (self.entity(id)?, velocity.clamp_length_max(MAX_SPEED));
        let (mut driven, mut loose) = (entity.get::<&mut Driven>(), entity.get::<&mut Loose>());
        if let Some(kept) = driven
            .as_mut()
            .map(|driven| &mut driven.0)
            .or(loose.as_mut().and_then(|loose| loose.frozen.as_mut()))
        {
            kept[part] = velocity;
            return Ok(());
        }
        if loose.is_none() && !entity.has::<Limbs>() {
            return match entity.get::<&mut Character>() {
                Some(mut character) if part == 0 => {
                    character.launch(velocity);
                    Ok(())
                }
                _ if velocity == DVec3::ZERO => Ok(()),
                Some(_) => Err(Error::new("a character does not spin").remedy("set its `rotation`")),
                None => Err(static_velocity()),
            };
        }
        drop((driven, loose));
        for handle in self.handles_of(id) {
            self.change_body(id, handle, |body| {
                [RigidBody::set_linvel, RigidBody::set_angvel][part](body, to_rapier(velocity), true)
            });
        }
        Ok(())
    }

    /// In N·s, at a place or else through its middle; and in N·m·s.
    pub fn apply_impulse(
        &mut self,
        id: EntityId,
        impulse: DVec3,
        at: Option<DVec3>,
        twist: DVec3,
    ) -> Result<()> {
        let (mass_kg, entity) = (self.mass_kg(id)?, self.entity(id)?);
        if mass_kg == 0.0 {
            return Err(Error::new(format!("nothing can push entity {}", id.0))
                .remedy("spawn it with `body = \"dynamic\"`"));
        }
        if self.is_in_flat(id) {
            self.apply_flat_impulse(id, impulse.truncate(), at.map(DVec3::truncate), twist.z);
            return Ok(());
        }
        let is_simulated = self.rigid_bodies(id).any(RigidBody::is_dynamic);
        if let Some(mut character) = entity.get::<&mut Character>().filter(|_| !is_simulated) {
            character.knock((impulse / mass_kg).clamp_length_max(MAX_SPEED));
            return Ok(());
        }
        let bodies = self.handles_of(id);
        if !is_simulated || (bodies.len() > 1 && at.is_none()) {
            return self.set_velocity(id, 0, self.velocities(id)?[0] + impulse / mass_kg);
        }
        let distances = self
            .rigid_bodies(id)
            .map(|body| at.map_or(0.0, |at| from_rapier(body.center_of_mass()).distance(at)));
        let nearest = distances.zip(bodies).min_by(|a, b| a.0.total_cmp(&b.0)).expect("it has a body").1;
        self.change_body(id, nearest, |body| {
            body.apply_impulse_at_point(
                to_rapier(impulse),
                at.map_or(body.center_of_mass(), to_rapier),
                true,
            );
            body.apply_torque_impulse(to_rapier(twist), true);
            body.set_linvel(body.linvel().clamp_length_max(MAX_SPEED), true);
            body.set_angvel(body.angvel().clamp_length_max(MAX_SPEED), true);
        });
        Ok(())
    }

    fn change_body(&mut self, id: EntityId, handle: RigidBodyHandle, change: impl FnOnce(&mut RigidBody)) {
        change(&mut self.rapier_mut(id).bodies[handle]);
    }

    /// Its own, or its limbs'.
    pub(super) fn handles_of(&self, id: EntityId) -> Scratch<RigidBodyHandle> {
        self.copy_of::<Body>(id)
            .map(|body| Scratch::from_iter([body.0]))
            .or_else(|| Some(self.entity(id).ok()?.get::<&Limbs>()?.0.iter().copied().collect()))
            .unwrap_or_default()
    }

    fn rigid_bodies(&self, id: EntityId) -> impl Iterator<Item = &RigidBody> {
        let bodies = &self.space(self.identity(id).expect("the entity exists").space).physics.rapier.bodies;
        self.handles_of(id).into_iter().map(|handle| &bodies[handle])
    }
}
