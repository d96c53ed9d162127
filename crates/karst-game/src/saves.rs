//! A player's files: the main save, the slots beside it, and the profile.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::JoinHandle;
use std::time::Duration;

use karst_core::{Error, Result};
use karst_script::{SaveInfo, ScriptData};
use karst_sim::{Internals, PHYSICS_VERSION};
use serde::{Deserialize, Serialize};

use crate::game::Snapshot;
use crate::{ENGINE_VERSION, Game};
use karst_world::store::{Layer, Lock, WorldFile, Writer, encode, previous_path};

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
    #[serde(default)]
    pub roster: crate::Roster,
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
            roster: Vec::new(),
        };
        Ok(Self { about, snapshot: game.snapshot()?, physics: game.world().physics_bytes() })
    }

    pub fn read(path: &Path) -> Result<Self> {
        let file = WorldFile::open(path)?;
        if !file.has_part("about")? {
            return Err(Error::new("this holds ground, but no saved game")
                .in_file(path.display())
                .remedy("name a save; a world belongs in the game's folder as `world.karst`"));
        }
        let (about, physics) = (file.part("about")?, file.bytes("physics")?);
        let mut snapshot = Snapshot { world: file.part("world")?, script: file.part("script")? };
        snapshot.world.edits = Layer::open(file)?;
        Ok(Self { about, snapshot, physics })
    }

    pub fn parts(&self) -> Vec<(String, Vec<u8>)> {
        let Self { about, snapshot: Snapshot { world, script }, physics } = self;
        let parts = [
            ("about", encode(about)),
            ("world", encode(world)),
            ("script", encode(script)),
            ("physics", physics.clone()),
        ];
        parts.map(|(name, bytes)| (name.to_owned(), bytes)).into()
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
    /// For all the slots. A save that is only kept takes it when it is first written.
    lock: Option<Lock>,
    writers: BTreeMap<PathBuf, Arc<Mutex<Writer>>>,
    writing: Option<(PathBuf, JoinHandle<Result<()>>)>,
    /// As it was last read or written.
    profile: Vec<u8>,
    /// Of the last write to each file. One fails the run, at its end.
    failures: BTreeMap<PathBuf, Error>,
}

impl Saves {
    pub fn new(place: SavePlace, game: &str) -> Result<Self> {
        let empty = ScriptData { tables: vec![Default::default()], buffers: Vec::new() };
        let profile = encode(&Profile { table: Some(empty), ..Profile::default() });
        let lock = if let SavePlace::Continued(main) = &place { Some(lock(main)?) } else { None };
        let (memory, writers, failures) = Default::default();
        Ok(Self { place, game: game.to_owned(), memory, lock, writers, writing: None, profile, failures })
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
            let about = WorldFile::open(&path).and_then(|reader| reader.part::<About>("about"));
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
        self.wait();
        let Some(path) = self.path(slot) else { return Ok(self.memory.get(slot).cloned()) };
        if is_vacant(&path) && path.exists() {
            tracing::warn!("{}: the file is empty, so there is no game in it to continue", path.display());
        }
        let saved = (!is_vacant(&path)).then(|| Saved::read(&path)).transpose()?;
        let writer = saved
            .iter()
            .fold(Writer::new(&path, true), |writer, saved| writer.holding(&saved.snapshot.world.edits));
        self.writers.insert(path, Arc::new(Mutex::new(writer)));
        Ok(saved.map(Arc::new))
    }

    /// In the background.
    pub fn write(&mut self, slot: &str, saved: Saved) {
        let Some(path) = self.path(slot) else {
            return drop(self.memory.insert(slot.to_owned(), Arc::new(saved)));
        };
        self.wait();
        let writer = Arc::clone(
            self.writers
                .entry(path.clone())
                .or_insert_with(|| Arc::new(Mutex::new(Writer::new(&path, true)))),
        );
        let beside = Some(path.clone()).filter(|_| !slot.is_empty());
        self.in_background(path, move || {
            let _lock = beside.as_deref().map(lock).transpose()?;
            writer
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .write(&saved.parts(), &saved.snapshot.world.edits)
        });
    }

    /// It becomes the one before.
    pub fn delete(&mut self, slot: &str) {
        self.memory.remove(slot);
        if let Some(path) = self.path(slot) {
            self.writers.remove(&path);
            self.in_background(path.clone(), move || {
                let previous = previous_path(&path);
                // Reading undoes a write that was cut short, whose journal would be left with the wrong file.
                for own in [&path, &previous] {
                    _ = WorldFile::open(own).and_then(|file| file.has_part("about"));
                }
                match std::fs::rename(&path, previous) {
                    Err(error) if path.exists() => {
                        Err(Error::new(format!("cannot be removed: {error}")).in_file(path.display()))
                    }
                    _ => Ok(()),
                }
            });
        }
    }

    /// For a save that is about to be upgraded.
    pub fn keep_original(&self, slot: &str, version: u32) -> Result<()> {
        self.path(slot).filter(|path| path.exists()).map_or(Ok(()), |path| {
            Writer::copy(&path, &path.with_added_extension(format!("version-{version}")))
        })
    }

    fn profile_path(&self) -> Option<PathBuf> {
        self.path("").map(|main| main.with_file_name(format!("{}.profile.karst", self.game)))
    }

    pub fn read_profile(&mut self) -> Result<Profile> {
        let Some(path) = self.profile_path().filter(|path| !is_vacant(path)) else {
            return Ok(Profile::default());
        };
        WorldFile::open(&path)?.part("profile").inspect(|profile| self.profile = encode(profile))
    }

    /// In the background, and only if it has changed.
    pub fn write_profile(&mut self, profile: &Profile) {
        let bytes = encode(profile);
        if let Some(path) = self.profile_path().filter(|_| bytes != self.profile) {
            self.profile.clone_from(&bytes);
            // Games with other saves may share it, so it is locked only while it is written.
            self.in_background(path.clone(), move || {
                let patiently = (0..50).find_map(|_| {
                    lock(&path).inspect_err(|_| std::thread::sleep(Duration::from_millis(20))).ok()
                });
                let _lock = patiently.map_or_else(|| lock(&path), Ok)?;
                Writer::new(&path, true).write(&vec![("profile".to_owned(), bytes)], &Layer::default())
            });
        }
    }

    /// Returns once the last write is safe on disk, or has failed and been told of.
    pub fn wait(&mut self) {
        let Some((path, thread)) = self.writing.take() else { return };
        self.note(path, thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
    }

    fn note(&mut self, path: PathBuf, outcome: Result<()>) {
        let Err(error) = outcome else { return drop(self.failures.remove(&path)) };
        tracing::error!("{error}");
        if Some(&path) == self.profile_path().as_ref() {
            self.profile.clear();
        }
        self.failures.insert(path, error);
    }

    /// The error of a file whose last write failed.
    pub fn failure(&self) -> Option<&Error> {
        self.failures.values().next()
    }

    /// Tells of a write that has failed, without waiting for one.
    pub fn poll(&mut self) {
        if self.writing.as_ref().is_some_and(|(_, thread)| thread.is_finished()) {
            self.wait();
        }
    }

    fn in_background(&mut self, path: PathBuf, work: impl FnOnce() -> Result<()> + Send + 'static) {
        self.wait();
        match self.path("").filter(|_| self.lock.is_none()).map(|main| lock(&main)).transpose() {
            Ok(lock) => {
                (self.lock, self.writing) = (
                    self.lock.take().or(lock),
                    Some((
                        path,
                        std::thread::spawn(|| {
                            let _stage = karst_mem::stage("save", karst_mem::Subsystem::History);
                            work()
                        }),
                    )),
                )
            }
            Err(error) => self.note(path, Err(error)),
        }
    }
}

impl Drop for Saves {
    fn drop(&mut self) {
        self.wait();
    }
}

fn lock(path: &Path) -> Result<Lock> {
    path.parent().into_iter().for_each(|folder| _ = std::fs::create_dir_all(folder));
    Lock::take(path)
}

/// An empty file, as `mktemp` makes, holds nothing to lose.
fn is_vacant(path: &Path) -> bool {
    match path.metadata() {
        Ok(metadata) => metadata.is_file() && metadata.len() == 0 && !previous_path(path).exists(),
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
