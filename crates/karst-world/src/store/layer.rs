//! A set of tiles as a value: a copy costs nothing, and no later edit or save changes it. That is what
//! lets workers, keyframes and the thread that saves each keep their own.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};

use imbl::OrdMap;
use imbl::ordmap::DiffItem;
use karst_core::{Error, Result};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::block::Block;
use super::tile::{FAN, LAST_SAMPLED_LEVEL, SAMPLES};
use super::{Cover, Recent, SIDE, Tile, TileKey, WorldFile, locked};

/// What is known of a layer without reading its tiles.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Summary {
    pub chunks: u64,
    /// The sum of the chunks' checksums.
    pub digest: u64,
    /// The tiles of the top level.
    pub roots: BTreeSet<TileKey>,
    /// These only grow: each `Tile::under`, each placed model, the greatest scale of one, and whether a hole was ever cut.
    pub unders: BTreeSet<u64>,
    pub models: BTreeSet<String>,
    pub largest_scale: f32,
    pub has_holes: bool,
}

/// `None` for a tile that has been removed.
#[derive(Clone)]
struct Version(Option<Arc<Block>>);

impl PartialEq for Version {
    fn eq(&self, other: &Self) -> bool {
        self.0.as_ref().map(Arc::as_ptr) == other.0.as_ref().map(Arc::as_ptr)
    }
}

/// A file as it was when it was opened.
struct Base {
    file: Option<WorldFile>,
    roots: BTreeSet<TileKey>,
    /// Of tiles that have been edited since, which a save may overwrite. Those that were not there are listed too.
    originals: Mutex<FxHashMap<TileKey, Version>>,
    recent: Recent<TileKey, Option<Arc<Tile>>>,
    damage: Mutex<Option<Error>>,
}

#[derive(Clone)]
pub struct Layer {
    base: Arc<Base>,
    changed: OrdMap<TileKey, Version>,
    pub summary: Arc<Summary>,
}

impl Default for Layer {
    fn default() -> Self {
        Self::over(None, Summary::default())
    }
}

impl Base {
    fn get(&self, key: TileKey) -> Option<Arc<Tile>> {
        let file = self.file.as_ref()?;
        if let Some(known) = self.recent.get(key) {
            return known;
        }
        let original = || locked(&self.originals).get(&key).cloned();
        let is_listed = || {
            key.parent().map_or(self.roots.contains(&key), |(parent, bit)| {
                self.get(parent).is_some_and(|parent| parent.children & bit != 0)
            })
        };
        // A save of an undone edit asks for originals while it has the file locked, and would wait for itself.
        let read = (original().is_none() && is_listed()).then(|| file.tile(key));
        // Asked again, since a save may have come between.
        let tile = original()
            .map_or_else(|| self.sound(read?).map(Arc::new), |original| self.unpacked(key, &original));
        self.recent.put(key, tile.clone());
        tile
    }

    fn unpacked(&self, key: TileKey, version: &Version) -> Option<Arc<Tile>> {
        self.sound(version.0.as_ref()?.tile().map_err(|error| unspilled(key, &error)))
    }

    fn sound<T>(&self, outcome: Result<T>) -> Option<T> {
        outcome.map_err(|error| _ = locked(&self.damage).get_or_insert(error)).ok()
    }
}

fn unspilled(key: TileKey, error: &std::io::Error) -> Error {
    Error::new(format!("{key} cannot be read back from the scratch file: {error}"))
        .remedy("go on from the last save")
}

impl Layer {
    pub fn open(file: WorldFile) -> Result<Self> {
        file.part("summary").map(|summary| Self::over(Some(file), summary))
    }

    fn over(file: Option<WorldFile>, summary: Summary) -> Self {
        let base = Base {
            file,
            roots: summary.roots.clone(),
            originals: Mutex::default(),
            recent: Recent::new(2_048),
            damage: Mutex::default(),
        };
        Self { base: Arc::new(base), changed: OrdMap::new(), summary: Arc::new(summary) }
    }

    pub fn file(&self) -> Option<&WorldFile> {
        self.base.file.as_ref()
    }

    pub fn is_empty(&self) -> bool {
        self.summary.chunks == 0
    }

    /// Fails if any tile that was asked for could not be read. Whatever followed from that must not be used or saved.
    pub fn check(&self) -> Result<()> {
        locked(&self.base.damage).clone().map_or(Ok(()), Err)
    }

    pub fn get(&self, key: TileKey) -> Option<Arc<Tile>> {
        self.changed.get(&key).map_or_else(|| self.base.get(key), |version| self.base.unpacked(key, version))
    }

    /// The tiles that may differ, or `None` if any may.
    pub fn changes_since(&self, old: &Self) -> Option<Vec<TileKey>> {
        let key = |item: DiffItem<TileKey, Version>| match item {
            DiffItem::Add(key, _) | DiffItem::Remove(key, _) | DiffItem::Update { new: (key, _), .. } => *key,
        };
        let is_kin = Arc::ptr_eq(&self.base, &old.base) || (self.file().is_none() && old.file().is_none());
        is_kin.then(|| {
            if self.changed.ptr_eq(&old.changed) {
                Vec::new()
            } else {
                old.changed.diff(&self.changed).map(key).collect()
            }
        })
    }

    /// Every tile, each before its children.
    pub fn keys(&self) -> impl Iterator<Item = TileKey> {
        self.below(self.summary.roots.iter().copied().collect())
    }

    pub fn keys_of(&self, map: u32) -> impl Iterator<Item = TileKey> {
        self.below(self.summary.roots.iter().copied().filter(|root| root.map == map).collect())
    }

    /// A map's chunks within a box of them, by x, y and z.
    pub fn chunks_within(&self, map: u32, [first, last]: [glam::IVec3; 2]) -> Vec<TileKey> {
        let is_within = |key: &TileKey| {
            let [low, high] = [first, last].map(|corner| corner >> (FAN.ilog2() * u32::from(key.level)));
            key.map == map
                && (first.y..=last.y).contains(&key.y)
                && (low.x..=high.x).contains(&key.x)
                && (low.z..=high.z).contains(&key.z)
        };
        let (mut open, mut found): (Vec<_>, _) =
            (self.summary.roots.iter().copied().filter(is_within).collect(), Vec::new());
        while let Some(key) = open.pop() {
            match key.level {
                0 => found.push(key),
                _ => open.extend(key.children(self.get(key).map_or(0, |own| own.children)).filter(is_within)),
            }
        }
        found
    }

    fn below(&self, mut open: Vec<TileKey>) -> impl Iterator<Item = TileKey> {
        std::iter::from_fn(move || {
            open.pop().inspect(|key| {
                open.extend(
                    (key.level > 0)
                        .then(|| self.get(*key))
                        .flatten()
                        .into_iter()
                        .flat_map(|tile| key.children(tile.children)),
                )
            })
        })
    }

    /// As a file holds it.
    pub(super) fn packed(&self, key: TileKey) -> Result<Option<Vec<u8>>> {
        let packed = match self.changed.get(&key) {
            Some(version) => version
                .0
                .as_ref()
                .map(|block| block.packed())
                .transpose()
                .map_err(|error| unspilled(key, &error))?,
            None => self.get(key).map(|tile| tile.pack(key)),
        };
        self.check().map(|()| packed)
    }

    /// Removes all of a map's chunks, and returns how many there were.
    pub fn clear_map(&mut self, map: u32) -> usize {
        let own: Vec<TileKey> = self.keys_of(map).filter(|key| key.level == 0).collect();
        own.iter().for_each(|key| self.put(*key, None));
        own.len()
    }

    /// Sets or removes a chunk, and keeps the levels above it in step.
    pub fn put(&mut self, key: TileKey, mut chunk: Option<Tile>) {
        chunk.iter_mut().for_each(Tile::trim);
        let (old, summary) = (self.get(key), Arc::make_mut(&mut self.summary));
        let checksum = |chunk: Option<&Tile>| chunk.map_or(0, |chunk| chunk.checksum(key));
        summary.digest =
            summary.digest.wrapping_sub(checksum(old.as_deref())).wrapping_add(checksum(chunk.as_ref()));
        summary.chunks =
            summary.chunks.wrapping_add(chunk.is_some().into()).wrapping_sub(old.is_some().into());
        // Tiles and blocks have no coarser samples, and nothing under them to meet.
        let is_ground = chunk.as_ref().or(old.as_deref()).is_some_and(|own| !own.heights_m.is_empty());
        if let Some(chunk) = chunk.as_ref().filter(|_| is_ground) {
            summary.unders.insert(chunk.under);
            summary.models.extend(chunk.placed.iter().map(|placed| placed.model.clone()));
            summary.largest_scale =
                chunk.placed.iter().map(|placed| placed.scale).fold(summary.largest_scale, f32::max);
            summary.has_holes |= chunk.covers.iter().any(|cover| cover.has(Cover::HOLE));
        }
        let chunk = chunk.map(Arc::new);
        self.set(key, chunk.clone());
        let (mut child, mut is_there) = (key, chunk.is_some());
        while let Some((parent, bit)) = child.parent() {
            let old = self.get(parent);
            let samples = if is_ground { sampled_at(key, parent.level) } else { Vec::new() };
            if samples.is_empty() && old.as_ref().is_some_and(|old| (old.children & bit != 0) == is_there) {
                return;
            }
            let mut tile = old.as_deref().cloned().unwrap_or_default();
            tile.children = tile.children & !bit | if is_there { bit } else { 0 };
            for (own, index) in samples {
                tile.heights_m.resize(SAMPLES, f32::NAN);
                tile.heights_m[index] = chunk.as_ref().map_or(f32::NAN, |chunk| chunk.heights_m[own]);
                tile.set_coat(index, chunk.as_ref().map(|chunk| chunk.coat(own)).unwrap_or_default());
                tile.set_cover(index, chunk.as_ref().map(|chunk| chunk.cover(own)).unwrap_or_default());
            }
            (child, is_there) = (parent, tile.children != 0);
            self.set(parent, is_there.then(|| Arc::new(tile)));
        }
        let roots = &mut Arc::make_mut(&mut self.summary).roots;
        _ = if is_there { roots.insert(child) } else { roots.remove(&child) };
    }

    fn set(&mut self, key: TileKey, tile: Option<Arc<Tile>>) {
        let version = |tile: Option<Arc<Tile>>| Version(tile.map(|tile| Block::new(key, tile)));
        if self.file().is_some() && !self.changed.contains_key(&key) {
            let original = version(self.base.get(key));
            locked(&self.base.originals).entry(key).or_insert(original);
        }
        self.changed.insert(key, version(tile));
    }
}

/// The samples of a chunk that a higher level has too: the index of each in the chunk, and there.
fn sampled_at(chunk: TileKey, level: u8) -> Vec<(usize, usize)> {
    let stride = i64::from(FAN).pow(level.min(LAST_SAMPLED_LEVEL).into());
    let along = || (0..SIDE as usize).step_by(FAN as usize).filter(|_| level <= LAST_SAMPLED_LEVEL);
    let own = along().flat_map(|row| along().map(move |column| row * SIDE as usize + column));
    own.filter(|own| chunk.place(*own).iter().all(|along| along % stride == 0))
        .map(|own| (own, TileKey::holding(chunk.map, level, chunk.place(own)).1))
        .collect()
}
