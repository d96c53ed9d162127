//! How the world differs from what the renderer last heard.

use karst_core::frame::ObjectId;
use rustc_hash::FxHashSet;

use crate::EntityId;

#[derive(Default)]
pub(crate) struct Unshown {
    pub looks: FxHashSet<EntityId>,
    pub fixtures: FxHashSet<EntityId>,
    pub poses: FxHashSet<EntityId>,
    pub removals: Vec<ObjectId>,
    /// What the renderer has. Only these are ever removed, so a game with no picture lists nothing.
    pub shown: FxHashSet<ObjectId>,
}

impl Unshown {
    pub fn remove(&mut self, id: ObjectId) {
        self.removals.extend(self.shown.take(&id));
    }

    pub fn remove_entity(&mut self, id: EntityId) {
        for set in [&mut self.looks, &mut self.fixtures, &mut self.poses] {
            set.remove(&id);
        }
        self.remove(ObjectId::Entity(id.0));
        self.remove(ObjectId::Fixtures(id.0));
    }
}
