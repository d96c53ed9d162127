//! A player's files: the main save, the slots beside it, and the profile.

mod file;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread::JoinHandle;

use karst_core::{Error, Result};
use karst_script::{SaveInfo, ScriptData};
use karst_sim::{Internals, PHYSICS_VERSION};
use serde::{Deserialize, Serialize};

use crate::game::Snapshot;
use crate::output::{keep_as, previous, suffixed};
use crate::{ENGINE_VERSION, Game};
use file::{Reader, encode};

#[derive(Debug, Clone, Default)]
pub enum SavePlace {
    /// Saves last only as long as the run.
    #[default]
    Memory,
    /// The main save, which is read and written only when the game asks.
    Kept(PathBuf),
    /// It is also continued at the start, and written at the end.
    Continued(PathBuf),
}

#[derive(Serialize, Deserialize)]
pub struct About {
    pub game: String,
    /// The game's own.
    pub version: u32,
    label: String,
    ticks: u64,
    engine: String,
    physics: String,
}

pub struct Saved {
    pub about: About,
    pub snapshot: Snapshot,
    physics: Vec<u8>,
}

impl Saved {
    pub fn of(game: &Game, name: &str, label: String) -> Result<Self> {
        let [name, engine, physics] = [name, ENGINE_VERSION, PHYSICS_VERSION].map(str::to_owned);
        let about = About {
            game: name,
            version: game.script()?.version()?,
            label,
            ticks: game.ticks(),
            engine,
            physics,
        };
        Ok(Self { about, snapshot: game.snapshot()?, physics: game.world().physics_bytes() })
    }

    pub fn info(&self) -> SaveInfo {
        self.about.info()
    }

    pub fn internals(&self) -> Internals<'_> {
        if self.about.physics == PHYSICS_VERSION { Internals::Saved(&self.physics) } else { Internals::None }
    }
}

impl About {
    fn info(&self) -> SaveInfo {
        SaveInfo { label: self.label.clone(), ticks: self.ticks }
    }
}

/// What outlives every save.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Profile {
    pub table: Option<ScriptData>,
    pub volumes: BTreeMap<String, f32>,
    /// The controls that each player has chosen, by action.
    pub bindings: BTreeMap<u32, BTreeMap<String, Vec<String>>>,
}

pub struct Saves {
    pub place: SavePlace,
    pub game: String,
    memory: BTreeMap<String, Arc<Saved>>,
    writing: Option<JoinHandle<Result<()>>>,
    /// As it was last read or written.
    profile: Vec<u8>,
    /// Of a write that nothing waited for. It fails the run, at its end.
    failure: Option<Error>,
}

impl Saves {
    pub fn new(place: SavePlace, game: &str) -> Self {
        let empty = ScriptData { tables: vec![Default::default()], buffers: Vec::new() };
        let profile = encode(&Profile { table: Some(empty), ..Profile::default() });
        Self { place, game: game.to_owned(), memory: BTreeMap::new(), writing: None, profile, failure: None }
    }

    /// Slot `a` of `save.karst` is `save.slot-a.karst`.
    pub fn path(&self, slot: &str) -> Option<PathBuf> {
        let (SavePlace::Kept(main) | SavePlace::Continued(main)) = &self.place else { return None };
        let [before, after] = around_slot(main);
        Some(if slot.is_empty() {
            main.clone()
        } else {
            main.with_file_name(format!("{before}{slot}{after}"))
        })
    }

    /// Those that can be read.
    pub fn list(&self) -> BTreeMap<String, SaveInfo> {
        let Some(main) = self.path("").and_then(|main| std::path::absolute(main).ok()) else {
            return BTreeMap::new();
        };
        let [before, after] = around_slot(&main);
        let entries = main.parent().and_then(|folder| folder.read_dir().ok()).into_iter().flatten().flatten();
        let slots = entries.filter_map(|entry| {
            Some(entry.file_name().to_str()?.strip_prefix(&before)?.strip_suffix(&after)?.to_owned())
        });
        let info = |slot: String| {
            let path = self.path(&slot).filter(|path| path.exists() && !slot.contains('.'))?;
            let about = Reader::open(&path).and_then(|reader| reader.part::<About>("about"));
            let is_told_later = slot.is_empty() && matches!(self.place, SavePlace::Continued(_));
            Some((
                slot,
                about
                    .inspect_err(|error| {
                        if !is_told_later {
                            tracing::warn!("{error}")
                        }
                    })
                    .ok()?
                    .info(),
            ))
        };
        slots.chain([String::new()]).filter_map(info).collect()
    }

    pub fn read(&mut self, slot: &str) -> Result<Option<Arc<Saved>>> {
        self.catch_up();
        let Some(path) = self.path(slot) else { return Ok(self.memory.get(slot).cloned()) };
        if is_vacant(&path) {
            return Ok(None);
        }
        let reader = Reader::open(&path)?;
        let snapshot = Snapshot { world: reader.part("world")?, script: reader.part("script")? };
        Ok(Some(Arc::new(Saved {
            about: reader.part("about")?,
            snapshot,
            physics: reader.bytes("physics")?,
        })))
    }

    /// In the background.
    pub fn write(&mut self, slot: &str, saved: Saved) {
        let Some(path) = self.path(slot) else {
            return drop(self.memory.insert(slot.to_owned(), Arc::new(saved)));
        };
        self.in_background(move || {
            // What this Karst cannot read may still be someone's only copy.
            if !is_vacant(&path) && Reader::open(&path).is_err() {
                keep_as(&path, &suffixed(&path, "unreadable"))?;
            }
            let [about, world, script] =
                [encode(&saved.about), encode(&saved.snapshot.world), encode(&saved.snapshot.script)];
            file::write(
                &path,
                &[("about", &about), ("world", &world), ("script", &script), ("physics", &saved.physics)],
            )
        });
    }

    /// It becomes the one before.
    pub fn delete(&mut self, slot: &str) {
        self.memory.remove(slot);
        if let Some(path) = self.path(slot) {
            self.in_background(move || match std::fs::rename(&path, previous(&path)) {
                Err(error) if path.exists() => {
                    Err(Error::new(format!("cannot be removed: {error}")).in_file(path.display()))
                }
                _ => Ok(()),
            });
        }
    }

    /// For a save that is about to be upgraded.
    pub fn keep_original(&self, slot: &str, version: u32) -> Result<()> {
        self.path(slot).map_or(Ok(()), |path| keep_as(&path, &suffixed(&path, &format!("version-{version}"))))
    }

    fn profile_path(&self) -> Option<PathBuf> {
        self.path("").map(|main| main.with_file_name(format!("{}.profile.karst", self.game)))
    }

    pub fn read_profile(&mut self) -> Result<Profile> {
        let Some(path) = self.profile_path().filter(|path| !is_vacant(path)) else {
            return Ok(Profile::default());
        };
        Reader::open(&path)?.part("profile").inspect(|profile| self.profile = encode(profile))
    }

    /// In the background, and only if it has changed.
    pub fn write_profile(&mut self, profile: &Profile) {
        let bytes = encode(profile);
        if let Some(path) = self.profile_path().filter(|_| bytes != self.profile) {
            self.profile.clone_from(&bytes);
            self.in_background(move || file::write(&path, &[("profile", &bytes)]));
        }
    }

    /// Returns once the last write is safe on disk.
    pub fn wait(&mut self) -> Result<()> {
        self.writing
            .take()
            .map_or(Ok(()), |thread| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    }

    /// Fails if any write has.
    pub fn finish(&mut self) -> Result<()> {
        self.wait().and(self.failure.take().map_or(Ok(()), Err))
    }

    /// Tells of a write that has failed, without waiting for one.
    pub fn poll(&mut self) {
        if self.writing.as_ref().is_some_and(JoinHandle::is_finished) {
            self.catch_up();
        }
    }

    fn catch_up(&mut self) {
        if let Err(error) = self.wait() {
            tracing::error!("{error}");
            self.failure = Some(error);
        }
    }

    fn in_background(&mut self, work: impl FnOnce() -> Result<()> + Send + 'static) {
        self.catch_up();
        self.writing = Some(std::thread::spawn(work));
    }
}

impl Drop for Saves {
    fn drop(&mut self) {
        self.catch_up();
    }
}

/// An empty file, as `mktemp` makes, holds nothing to lose.
fn is_vacant(path: &Path) -> bool {
    match path.metadata() {
        Ok(metadata) => metadata.is_file() && metadata.len() == 0 && !previous(path).exists(),
        Err(error) => error.kind() == std::io::ErrorKind::NotFound,
    }
}

/// What comes before a slot's name in its file's, and after it.
fn around_slot(main: &Path) -> [String; 2] {
    let extension = main.extension().map(|extension| format!(".{}", extension.to_string_lossy()));
    [
        format!("{}.slot-", main.file_stem().unwrap_or_default().to_string_lossy()),
        extension.unwrap_or_default(),
    ]
}
