//! The levels that a game has used. Each one's outline stays, and its geometry only while something holds it.

use std::collections::VecDeque;
use std::sync::{Arc, Weak};

use karst_assets::level::{Level, Outline};
use karst_assets::{Files, Stamps};
use karst_core::Result;
use rustc_hash::FxHashMap;

/// Those that were just read are likely to be wanted again at once.
const RECENT: usize = 4;

/// The path of a level that every game has: water that is a metre square and deep, under its origin.
pub const POOL: &str = "karst pool.gltf";
const POOL_FILE: &str = r#"{
    "asset": { "version": "2.0" },
    "nodes": [{ "name": "water_pool", "translation": [0, -0.5, 0], "scale": [0.5, 0.5, 0.5] }]
}"#;

#[derive(Clone)]
pub(crate) struct LevelFiles {
    pub files: Files,
    known: FxHashMap<String, Known>,
    marked: FxHashMap<String, bool>,
    stamps: FxHashMap<String, Stamps>,
    recent: VecDeque<Arc<Level>>,
}

#[derive(Clone)]
struct Known {
    outline: Arc<Outline>,
    geometry: Weak<Level>,
    digest: u64,
}

impl LevelFiles {
    pub fn new(files: Files) -> Self {
        Self {
            files: files.and(POOL, POOL_FILE.into()),
            known: FxHashMap::default(),
            marked: FxHashMap::default(),
            stamps: FxHashMap::default(),
            recent: VecDeque::new(),
        }
    }

    pub fn is_marked(&mut self, path: &str) -> Result<bool> {
        if !self.marked.contains_key(path) {
            let level = Level::load_if_marked(&self.noting(path), path)?;
            self.marked.insert(path.to_owned(), level.is_some());
            level.into_iter().for_each(|level| _ = self.keep(path, Arc::new(level)));
        }
        Ok(self.marked[path])
    }

    /// Of one that has been read.
    pub fn outline(&self, path: &str) -> Option<Arc<Outline>> {
        self.known.get(path).map(|known| Arc::clone(&known.outline))
    }

    /// It changes with the names and places of its nodes.
    pub fn digest(&self, path: &str) -> u64 {
        self.known.get(path).map_or(0, |known| known.digest)
    }

    pub fn in_memory(&self, path: &str) -> Option<Arc<Level>> {
        self.known.get(path)?.geometry.upgrade()
    }

    pub fn geometry(&mut self, path: &str) -> Result<Arc<Level>> {
        self.in_memory(path).map_or_else(
            || Level::load(&self.noting(path), path).map(|level| self.keep(path, Arc::new(level))),
            Ok,
        )
    }

    /// For one that was read elsewhere too.
    pub fn keep(&mut self, path: &str, level: Arc<Level>) -> Arc<Level> {
        let known = self.known.entry(path.to_owned()).or_insert_with(|| {
            level.log_warnings();
            let mut digest = xxhash_rust::xxh3::Xxh3::new();
            for node in &level.outline.nodes {
                digest.update(node.name.as_bytes());
                digest.update(&[node.is_entity().into()]);
                digest.update(node.level_from_node.to_cols_array().map(f32::to_le_bytes).as_flattened());
            }
            Known { outline: Arc::clone(&level.outline), geometry: Weak::new(), digest: digest.digest() }
        });
        known.geometry = Arc::downgrade(&level);
        self.recent.push_front(Arc::clone(&level));
        self.recent.truncate(RECENT);
        level
    }

    pub fn forget_recent(&mut self) {
        self.recent.clear();
    }

    /// Reads again those that have been saved, and returns their paths. One that cannot be read stays as it was.
    pub fn reread_changed(&mut self) -> Result<Vec<String>> {
        let changed = self.stamps.iter().filter(|(_, stamps)| stamps.take_changed(&self.files));
        let mut changed: Vec<String> = changed.map(|(path, _)| path.clone()).collect();
        changed.iter().for_each(|path| _ = self.marked.remove(path));
        changed.retain(|path| self.known.contains_key(path));
        let read =
            changed.iter().map(|path| Level::load(&self.noting(path), path)).collect::<Result<Vec<_>>>()?;
        for (path, level) in changed.iter().zip(read) {
            self.known.remove(path);
            self.keep(path, Arc::new(level));
        }
        Ok(changed)
    }

    fn noting(&mut self, path: &str) -> Files {
        self.files.noting(self.stamps.entry(path.to_owned()).or_default())
    }
}
