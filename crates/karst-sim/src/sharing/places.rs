//! Where players look from, and where entities are, for deciding who is sent what.

use std::sync::Arc;

use glam::DVec3;

use super::Stance;
use crate::entity::{Appearance, Motion};
use crate::flat::Sprite;
use crate::{Attachment, BodyKind, EntityId, Form, Identity, Joint, PlayerId, Pose, SpaceId, World};

#[derive(Debug, Clone, Copy)]
pub struct Eye {
    pub space: SpaceId,
    pub at: DVec3,
    /// The top of the family that the camera follows.
    pub subject: Option<EntityId>,
}

/// A family and its joints all have those of its top, so that they come and go together.
#[derive(Debug, Clone, Copy)]
pub struct Whereabouts {
    pub id: EntityId,
    pub top: EntityId,
    pub space: SpaceId,
    pub at: DVec3,
    /// How far it reaches from there. For a backdrop there is no end to that.
    pub reach_m: f64,
    pub owner: Option<PlayerId>,
    /// It is in this player's first-person layer.
    pub holder: Option<PlayerId>,
}

impl World {
    pub fn eye(&self, id: PlayerId) -> Option<Eye> {
        let player = self.players.get(&id)?;
        let (space, subject) = (player.camera.space, self.subject_of(id));
        let followed = subject.filter(|_| player.camera.moving.is_none()).and_then(|own| self.pose(own).ok());
        let own = || self.camera(&player.camera, player.input.look(), 1.0).position;
        Some(Eye { space, at: followed.map_or_else(own, |pose| pose.position), subject })
    }

    /// The top of the family that their camera follows.
    pub fn subject_of(&self, id: PlayerId) -> Option<EntityId> {
        self.players.get(&id)?.camera.subject().filter(|own| self.exists(*own)).map(|own| self.forebear(own))
    }

    /// Whether it could be what a player moves, when it is only their camera that says so.
    pub fn is_steerable(&self, id: EntityId) -> bool {
        self.identity(id).is_ok_and(|own| own.physique.body != BodyKind::Static)
    }

    /// Of every entity, in no order.
    pub fn whereabouts(&self, all: &mut Vec<Whereabouts>) {
        type Parts<'a> = (&'a Arc<Identity>, &'a Motion, Option<&'a Appearance>, Option<&'a Sprite>);
        let describe = |id, top, (identity, motion, look, sprite): Parts| {
            let is_backdrop =
                sprite.is_some_and(|own| own.repeats != [false; 2] || own.parallax != glam::Vec2::ONE);
            let drawn_m = look.map(|look| {
                let bounds = self.models.bounds(look.model);
                bounds.min.abs().max(bounds.max.abs()) * look.fit
            });
            let size_m = drawn_m.or(identity.size_m).unwrap_or_default() * motion.pose.scale;
            let is_level = matches!(identity.form, Some(Form::Level(..)));
            let is_endless =
                is_backdrop || is_level || !size_m.is_finite() || self.around_m(identity.space).is_some();
            Whereabouts {
                id,
                top,
                space: identity.space,
                at: motion.pose.position,
                reach_m: if is_endless { f64::INFINITY } else { size_m.length().into() },
                owner: identity.owner,
                holder: identity.style.held_by.map(PlayerId),
            }
        };
        all.clear();
        let mut each =
            self.entities.query::<(&EntityId, Parts, Option<&Joint>, hecs::Satisfies<&Attachment>)>();
        let others = self.entities.view::<Parts>();
        for (&id, parts, joint, is_child) in &mut each {
            let top = joint.map(|own| own.entity).or(is_child.then_some(id)).map(|own| self.forebear(own));
            let above = top.and_then(|top| Some(describe(id, top, others.get(*self.handles.get(&top)?)?)));
            all.push(above.unwrap_or_else(|| describe(id, id, parts)));
        }
    }

    pub fn stance(&self, id: EntityId) -> Option<Stance> {
        let entity = self.entities.entity(*self.handles.get(&id)?).ok()?;
        let pose = entity.get::<&Motion>()?.pose;
        Some(match entity.get::<&Attachment>() {
            Some(held) => Stance {
                pose: Pose { position: held.offset.as_dvec3(), rotation: held.rotation, ..pose },
                velocity: DVec3::ZERO,
                is_child: true,
            },
            None => {
                let velocities = self.is_steerable(id).then(|| self.velocities(id).ok()).flatten();
                Stance { pose, velocity: velocities.unwrap_or_default()[0], is_child: false }
            }
        })
    }
}
