//! How the world differs from what the renderer last heard.

use karst_core::frame::ObjectId;
use rustc_hash::FxHashSet;

use crate::EntityId;
use crate::entity::Motion;

#[derive(Default)]
pub(crate) struct Unshown {
    /// Entities whose place, look or fixtures have changed. Some may have gone since.
    pub looks: Vec<EntityId>,
    pub poses: FxHashSet<EntityId>,
    pub removals: Vec<ObjectId>,
    /// What the renderer has. Only these are ever removed, so a game with no picture lists nothing.
    pub shown: FxHashSet<ObjectId>,
}

impl Unshown {
    #[inline]
    pub fn list(&mut self, id: EntityId, motion: &mut Motion) {
        if !std::mem::replace(&mut motion.is_listed, true) {
            self.looks.push(id);
        }
    }

    pub fn remove(&mut self, id: ObjectId) {
        self.removals.extend(self.shown.take(&id));
    }

    pub fn remove_entity(&mut self, id: EntityId) {
        self.poses.remove(&id);
        self.remove(ObjectId::Entity(id.0));
        self.remove(ObjectId::Fixtures(id.0));
    }
}
