//! Entities that follow others: children, and things held by a bone.

use glam::{DQuat, DVec3, Vec3};
use karst_core::Text;
use karst_core::{Error, Result, WORLD_LIMIT_M};
use karst_mem::Gather;
use serde::{Deserialize, Serialize};

use crate::{EntityId, World};

const MAX_DEPTH: usize = 100;

/// Makes an entity a child of another. It follows that one, or one of its bones, and goes when that does.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Attachment {
    pub to: EntityId,
    pub bone: Option<Text>,
    /// Along the bone's axes, in metres.
    pub offset: Vec3,
    pub rotation: DQuat,
}

impl World {
    pub fn attachment(&self, id: EntityId) -> Result<Option<Attachment>> {
        self.entity(id).map(|_| self.copy_of(id))
    }

    /// In order of id.
    pub fn children(&self, id: EntityId) -> Result<Vec<EntityId>> {
        self.entity(id)?;
        Ok(self.dependents_of(id).filter(|other| self.parent(*other) == Some(id)).collect())
    }

    /// `None` lets it go where it is.
    pub fn attach(&mut self, id: EntityId, attachment: Option<Attachment>) -> Result<()> {
        self.entity(id)?;
        if let Some(attachment) = &attachment {
            if attachment.to == id || self.ancestors(attachment.to).any(|ancestor| ancestor == id) {
                return Err(Error::new("it would hang from itself").remedy("detach the other first"));
            }
            if self.ancestors(attachment.to).count() >= MAX_DEPTH {
                return Err(Error::new(format!("it would have more than {MAX_DEPTH} ancestors"))
                    .remedy("use a joint"));
            }
            if self.identity(id)?.space != self.identity(attachment.to)?.space {
                return Err(
                    Error::new("the two are in different spaces").remedy("move one with `teleport` first")
                );
            }
            if self.identity(id)?.style.held_by != self.identity(attachment.to)?.style.held_by {
                return Err(Error::new("only one of the two is in the first-person layer")
                    .remedy("give both `first_person`"));
            }
            if self.identity(id)?.physique.body == crate::BodyKind::Dynamic {
                return Err(Error::new("a dynamic body cannot be a child")
                    .remedy("change its `body` first, or use `physics.joint`"));
            }
            self.follow(id, attachment)?;
        }
        let (before, after) =
            (self.take::<Attachment>(id).map(|old| old.to), attachment.as_ref().map(|new| new.to));
        before.into_iter().for_each(|parent| _ = self.dependents.remove(&(parent, id)));
        self.dependents.extend(after.map(|parent| (parent, id)));
        attachment.into_iter().for_each(|attachment| self.add(id, attachment));
        if before != after {
            self.with_dependents(id).into_iter().for_each(|member| self.mark_family(member));
        }
        Ok(())
    }

    /// Attaches it just where it is.
    pub fn adopt(&mut self, id: EntityId, to: EntityId, bone: Option<Text>) -> Result<()> {
        let (own, (position, rotation)) = (self.pose(id)?, self.bone(to, bone.as_deref())?);
        let offset = (rotation.inverse() * (own.position - position)).as_vec3();
        self.attach(id, Some(Attachment { to, bone, offset, rotation: rotation.inverse() * own.rotation }))
    }

    /// After a script has moved what may be a child.
    pub(crate) fn hold_in_place(&mut self, id: EntityId) -> Result<()> {
        self.copy_of::<Attachment>(id).map_or(Ok(()), |Attachment { to, bone, .. }| self.adopt(id, to, bone))
    }

    /// Parents before their children.
    pub fn step_attachments(&mut self) {
        let mut all =
            self.ids_with::<Attachment>().into_iter().map(|id| (self.ancestors(id).count(), id)).gather();
        all.sort_unstable();
        for (_, id) in all {
            // A model that was saved again may have lost the bone.
            let attachment = self.copy_of(id).expect("it was just listed");
            drop(self.follow(id, &attachment));
        }
    }

    /// Brings all that hangs from it along now, rather than at the end of a tick.
    pub fn bring_children(&mut self, id: EntityId) {
        for child in self.with_dependents(id).into_iter().skip(1) {
            self.copy_of(child).into_iter().for_each(|attachment| drop(self.follow(child, &attachment)));
        }
    }

    /// The top of its family, whose members pass through each other.
    pub(crate) fn forebear(&self, id: EntityId) -> EntityId {
        self.ancestors(id).last().unwrap_or(id)
    }

    fn follow(&mut self, id: EntityId, attachment: &Attachment) -> Result<()> {
        let (position, rotation) = self.bone(attachment.to, attachment.bone.as_deref())?;
        let position = within_world(position + rotation * attachment.offset.as_dvec3());
        self.move_to(id, |pose| {
            (pose.position, pose.rotation) = (position, (rotation * attachment.rotation).normalize())
        })
    }

    fn parent(&self, id: EntityId) -> Option<EntityId> {
        Some(self.entity(id).ok()?.get::<&Attachment>()?.to)
    }

    fn ancestors(&self, id: EntityId) -> impl Iterator<Item = EntityId> {
        std::iter::successors(self.parent(id), |id| self.parent(*id)).take(4 * MAX_DEPTH)
    }
}

pub(crate) fn within_world(position: DVec3) -> DVec3 {
    position.clamp(DVec3::splat(-WORLD_LIMIT_M), DVec3::splat(WORLD_LIMIT_M))
}
