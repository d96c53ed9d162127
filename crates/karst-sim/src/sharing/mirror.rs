//! A client's world. It simulates only what its player moves; the rest is put where the server says.

use std::sync::Arc;

use glam::DVec3;
use karst_core::{Result, TICK_SECONDS};
use serde::{Deserialize, Serialize};

use super::{Remote, Stance, damaged, read, write};
use crate::entity::Motion;
use crate::flat::Sprite;
use crate::physics::Ragdoll;
use crate::{
    Animator, Attachment, BodyKind, CameraMount, Character, ColliderKind, EntityId, Flow, Form, Identity,
    Player, PlayerId, Pose, Vehicle, Walker, World,
};

/// What a predicted `control` spawns is numbered from here, and goes at the next correction.
const FIRST_GUESS: u64 = 1 << 52;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Predicted,
    Near,
    Distant,
}

/// All that the next step of a predicted entity depends on.
#[derive(Serialize, Deserialize)]
struct Exact {
    pose: Pose,
    velocities: [DVec3; 2],
    character: Option<Character>,
    walker: Option<Walker>,
    vehicle: Option<Vehicle>,
    sprite: Option<Sprite>,
    animator: Option<Animator>,
}

impl World {
    pub fn write_identity(&self, id: EntityId, bytes: &mut Vec<u8>) {
        self.identity(id).into_iter().for_each(|own| write(&**own, bytes));
    }

    pub fn write_exact(&self, id: EntityId, bytes: &mut Vec<u8>) {
        if let (Ok(pose), Ok(velocities)) = (self.pose(id), self.velocities(id)) {
            let (character, walker, vehicle) = (self.copy_of(id), self.copy_of(id), self.copy_of(id));
            let (sprite, animator) = (self.copy_of(id), self.copy_of(id));
            write(&Exact { pose, velocities, character, walker, vehicle, sprite, animator }, bytes);
        }
    }

    pub fn write_player(&self, id: PlayerId, bytes: &mut Vec<u8>) {
        self.players.get(&id).into_iter().for_each(|own| write(&(self.tick, self.flow, own), bytes));
    }

    /// For a world that is empty.
    pub fn become_mirror(&mut self) {
        (self.is_mirror, self.last_entity) = (true, EntityId(FIRST_GUESS));
        self.sounds.number_from(FIRST_GUESS);
    }

    /// The player who sits at this machine's seat. A mirror has only the one.
    pub fn player_at(&self, seat: PlayerId) -> Option<&Player> {
        if self.is_mirror { self.players.values().next() } else { self.players.get(&seat) }
    }

    pub fn is_remote(&self, id: EntityId) -> bool {
        self.is_mirror && self.optional::<Remote>(id).is_some()
    }

    pub fn is_distant(&self, id: EntityId) -> bool {
        self.is_mirror && self.optional::<Remote>(id).is_some_and(|own| own.is_distant)
    }

    pub fn is_guess(id: EntityId) -> bool {
        id.0 > FIRST_GUESS
    }

    /// Takes away what was spawned by prediction.
    pub fn forget_guesses(&mut self) {
        for id in (FIRST_GUESS + 1..=std::mem::replace(&mut self.last_entity.0, FIRST_GUESS)).rev() {
            self.remove(EntityId(id));
        }
    }

    /// `mirror_look` comes next.
    pub fn mirror_add(&mut self, id: EntityId, identity: &[u8], pose: Pose, role: Role) -> Result<()> {
        let mut identity: Identity = read(identity)?;
        let is_sound = (1..FIRST_GUESS).contains(&id.0) && (identity.space.0 as usize) < self.spaces.len();
        (is_sound && !self.exists(id)).then_some(()).ok_or_else(damaged)?;
        let physique = &mut identity.physique;
        if role != Role::Predicted && physique.body == BodyKind::Dynamic {
            let is_model = matches!(identity.form, Some(Form::Model(_) | Form::Node(..)));
            let is_hull = physique.collider.map_or(is_model, |own| own == ColliderKind::Mesh);
            physique.collider = is_hull.then_some(ColliderKind::Hull).or(physique.collider);
            (physique.body, physique.stands_in) = (BodyKind::Kinematic, true);
        }
        self.insert(id, Arc::new(identity), pose.checked()?, None, None);
        if role != Role::Predicted {
            self.add(id, Remote { is_distant: role == Role::Distant, ..Remote::default() });
        }
        Ok(())
    }

    /// It is drawn as gliding there, unless it `cuts`.
    pub fn mirror_place(&mut self, id: EntityId, stance: Stance, cuts: bool) -> Result<()> {
        let pose = stance.pose.checked()?;
        let Some(mut remote) = self.optional::<Remote>(id) else { return Ok(()) };
        remote.velocity = stance.velocity;
        drop(remote);
        // A correction may have moved the count of ticks back.
        self.optional::<Motion>(id).into_iter().for_each(|mut own| own.settle());
        let held = self.optional::<Attachment>(id).filter(|_| stance.is_child);
        let held = held.map(|mut own| (own.offset, own.rotation) = (pose.position.as_vec3(), pose.rotation));
        match held {
            Some(()) => self.move_to(id, |own| own.scale = pose.scale)?,
            None if stance.is_child || self.optional::<Attachment>(id).is_some() => {}
            None if self.is_ragdoll(id)? => self.record_move(id, pose),
            None => self.move_to(id, |own| *own = pose)?,
        }
        if cuts {
            self.cut_motion(id);
        }
        Ok(())
    }

    pub fn mirror_exact(&mut self, id: EntityId, bytes: &[u8]) -> Result<()> {
        let (exact, identity) = (read::<Exact>(bytes)?, Arc::clone(&*self.identity(id)?));
        let (mut pose, is_flat) = (exact.pose.checked()?, self.is_flat(identity.space));
        exact.velocities.iter().all(|own| own.is_finite()).then_some(()).ok_or_else(damaged)?;
        // A floor that moves is shown where it was a moment ago, and carries the character from there.
        let ridden = exact.walker.as_ref().and_then(|own| self.place_on_remote_floor(own));
        pose.position = ridden.map_or(pose.position, |own| own.extend(pose.position.z));
        self.move_to(id, |own| *own = pose)?;
        self.optional::<Motion>(id).into_iter().for_each(|mut own| own.settle());
        if let Some(character) = exact.character.filter(|_| !is_flat) {
            let before = self.as_character(id).map(|own| own.size_m(pose.scale));
            let has_bent = before != Some(character.size_m(pose.scale));
            self.add(id, character);
            has_bent.then(|| self.refit_body(id));
        } else if let Some(walker) = exact.walker.filter(|_| is_flat) {
            self.add(id, walker);
        } else if identity.physique.body != BodyKind::Static {
            (0..2).try_for_each(|part| self.set_velocity(id, part, exact.velocities[part]))?;
        }
        exact.vehicle.into_iter().for_each(|own| self.add(id, own));
        exact.sprite.into_iter().filter(|_| is_flat).try_for_each(|own| self.dress(id, &identity, own))?;
        if let Some((mut animator, rig)) = exact.animator.and_then(|own| Some((own, self.rig(id).ok()?))) {
            animator.bind(Arc::clone(&rig), |playing| self.source(&rig, playing).ok());
            self.add(id, animator);
            self.unshown.poses.insert(id);
        }
        Ok(())
    }

    /// With the world's time. It comes after the entities that the camera follows.
    pub fn mirror_player(&mut self, id: PlayerId, bytes: &[u8]) -> Result<()> {
        let (tick, flow, mut player): (u64, Flow, Player) = read(bytes)?;
        let is_timely = tick < 1 << 60 && flow.is_sound();
        (is_timely && player.rigs().all(|rig| (rig.space.0 as usize) < self.spaces.len()))
            .then_some(())
            .ok_or_else(damaged)?;
        for rig in std::iter::once(&mut player.camera).chain(player.parked.values_mut()) {
            if matches!(rig.mount, CameraMount::Follow { entity, .. } if !self.exists(entity)) {
                rig.mount = CameraMount::Unset;
            }
        }
        (self.tick, self.flow) = (tick, flow);
        self.players.insert(id, player);
        Ok(())
    }

    /// In place of `simulate`.
    pub fn predict(&mut self) -> Result<()> {
        for (id, ragdoll) in
            self.entities.query_mut::<(&EntityId, &mut Ragdoll)>().into_iter().filter(|_| !self.is_correcting)
        {
            ragdoll.glide(TICK_SECONDS);
            self.unshown.poses.extend(ragdoll.is_moving().then_some(*id));
        }
        self.simulate()
    }
}
