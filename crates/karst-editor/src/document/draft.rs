//! All that the editor can change, as one value, and the steps by which it came to be so.

use std::collections::VecDeque;
use std::sync::Arc;

use imbl::OrdMap;
use karst_world::store::Layer;

use super::Scene;

const MOST_STEPS: usize = 1_000;

/// A copy costs nothing, and holds its chunks whether or not they are loaded.
#[derive(Clone, Default)]
pub struct Draft {
    pub scene: Scene,
    /// The author's layer of the terrain.
    pub ground: Layer,
    /// By path: the settings, and the recipe.
    pub texts: OrdMap<String, Arc<str>>,
}

impl Draft {
    pub fn has_ground_of(&self, other: &Self) -> bool {
        (self.ground.summary.digest, self.ground.summary.chunks)
            == (other.ground.summary.digest, other.ground.summary.chunks)
    }

    pub fn is_like(&self, other: &Self) -> bool {
        self.has_ground_of(other)
            && self.texts == other.texts
            && self.scene.changes_since(&other.scene).is_empty()
    }
}

#[derive(Default)]
pub struct History {
    /// As it was after the last step.
    settled: Draft,
    /// Each with its name, and the draft on its far side.
    done: VecDeque<(String, Draft)>,
    undone: Vec<(String, Draft)>,
}

impl History {
    pub fn new(draft: &Draft) -> Self {
        Self { settled: draft.clone(), ..Self::default() }
    }

    /// Makes one step of all that has changed since the last, if anything has.
    pub fn settle(&mut self, name: &str, draft: &Draft) -> bool {
        let before = std::mem::replace(&mut self.settled, draft.clone());
        let has_changed = !before.is_like(draft);
        if has_changed {
            self.undone.clear();
            self.done.push_back((name.to_owned(), before));
            self.done.drain(..self.done.len().saturating_sub(MOST_STEPS));
        }
        has_changed
    }

    pub fn settled(&self) -> &Draft {
        &self.settled
    }

    /// Returns the step's name.
    pub fn undo(&mut self) -> Option<&str> {
        let (name, draft) = self.done.pop_back()?;
        self.undone.push((name, std::mem::replace(&mut self.settled, draft)));
        self.undone.last().map(|(name, _)| &**name)
    }

    pub fn redo(&mut self) -> Option<&str> {
        let (name, draft) = self.undone.pop()?;
        self.done.push_back((name, std::mem::replace(&mut self.settled, draft)));
        self.done.back().map(|(name, _)| &**name)
    }

    /// For a file that was first read just now, and so was the same at every step.
    pub fn add_text(&mut self, path: &str, text: &Arc<str>) {
        let drafts =
            self.done.iter_mut().chain(&mut self.undone).map(|(_, draft)| draft).chain([&mut self.settled]);
        drafts.for_each(|draft| _ = draft.texts.entry(path.to_owned()).or_insert_with(|| Arc::clone(text)));
    }
}
