//! Tells when files that have been read are saved again.
//!
//! It asks by path each time, so an editor that saves by replacing a file is heard like any other.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

use super::Files;

/// Clones share their lists.
#[derive(Clone, Default)]
pub struct Stamps {
    /// When each was last written; `None` for one that is not there.
    written: Arc<Mutex<BTreeMap<String, Option<SystemTime>>>>,
    miscased: Arc<Mutex<BTreeMap<String, String>>>,
}

impl Stamps {
    fn all(&self) -> MutexGuard<'_, BTreeMap<String, Option<SystemTime>>> {
        self.written.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn note(&self, files: &Files, path: &str) {
        self.all().insert(path.to_owned(), files.modified(path));
    }

    pub(super) fn note_miscased(&self, asked: &str, stored: &str) {
        self.miscased
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .insert(asked.to_owned(), stored.to_owned());
    }

    /// The files whose names were asked for in another letter case, each with its true path.
    pub fn miscased(&self) -> BTreeMap<String, String> {
        self.miscased.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    pub fn paths(&self) -> Vec<String> {
        self.all().keys().cloned().collect()
    }

    pub fn contains(&self, path: &str) -> bool {
        self.all().contains_key(path)
    }

    /// Whether any was written since it was read, or since this was last asked. One that has gone is
    /// taken to be in the middle of a save.
    pub fn take_changed(&self, files: &Files) -> bool {
        let mut all = self.all();
        let changed = all
            .iter_mut()
            .map(|(path, seen)| files.modified(path).is_some_and(|now| seen.replace(now) != Some(now)));
        changed.fold(false, |any, changed| any | changed)
    }
}
