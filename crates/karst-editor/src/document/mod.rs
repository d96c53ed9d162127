//! The files that are being edited: reading them, saving them, and noticing when something else has changed them.

mod draft;
mod journal;
mod scene;
mod text;

use std::collections::BTreeMap;
use std::time::SystemTime;

pub use draft::{Draft, History};
use journal::{Journal, Record};
use karst_assets::scenes::{MAIN_SCENE, MAX_SCENE_BYTES};
use karst_assets::{Files, is_fit_name};
use karst_core::{Error, Result};
use karst_game::joint_save::{self, WORK_FOLDER};
use karst_world::store::{Lock, Writer};
use karst_world::{Authored, Land, WORLD_FILE};
pub use scene::{Change, Id, Key, Piece, Scene};
pub use text::with_key;

pub struct Document {
    files: Files,
    pub scene_path: String,
    pub draft: Draft,
    pub history: History,
    /// As the files have it.
    saved: Draft,
    land: Option<Land>,
    writer: Writer,
    /// By path, as each was last read or written.
    seen: BTreeMap<String, Option<SystemTime>>,
    /// By path: files that cannot be read, and so are never written.
    pub faults: BTreeMap<String, Error>,
    /// Files that have changed both here and outside.
    pub conflicts: Vec<String>,
    /// What an earlier run left unsaved, until it is taken or turned down.
    left_over: Vec<Record>,
    journal: Journal,
    _lock: Lock,
}

impl Document {
    pub fn open(files: &Files) -> Result<Self> {
        joint_save::recover(files)?;
        let lock = joint_save::lock(files)?;
        let (journal, left_over) = Journal::open(files.place_for(&format!("{WORK_FOLDER}/journal"))?);
        let scene_path = left_over
            .first()
            .map(|record| &*record.scene)
            .filter(|path| path.starts_with("scenes/") && path.ends_with(".toml"));
        let mut document = Self {
            files: files.clone(),
            scene_path: scene_path.unwrap_or(MAIN_SCENE).to_owned(),
            draft: Draft::default(),
            history: History::default(),
            saved: Draft::default(),
            land: None,
            writer: Writer::new(&files.place_for(WORLD_FILE)?, false),
            seen: BTreeMap::new(),
            faults: BTreeMap::new(),
            conflicts: Vec::new(),
            left_over,
            journal,
            _lock: lock,
        };
        document.read(WORLD_FILE, true)?;
        document.open_scene(&document.scene_path.clone());
        Ok(document)
    }

    /// The path of the scene that has this name, or would have.
    pub fn scene_named(&self, name: &str) -> Result<String> {
        let file = format!("{name}.toml");
        if !is_fit_name(&file) || !name.chars().all(|own| own.is_alphanumeric() || "_-".contains(own)) {
            return Err(Error::new(format!("a scene cannot be named {name:?} on every system"))
                .remedy("use letters, digits, `_` and `-`, and not a device's name such as `con` or `nul`"));
        }
        // Another letter case reads the same file, so it must write that one too.
        let path = format!("scenes/{file}");
        Ok(self.files.find(&path).unwrap_or(path))
    }

    /// In place of the one that is open, which must have been saved. It need not exist yet.
    pub fn open_scene(&mut self, path: &str) {
        self.seen.remove(&self.scene_path);
        self.faults.remove(&self.scene_path);
        (self.scene_path, self.saved.scene) = (path.to_owned(), Scene::default());
        self.draft.scene = self.saved.scene.clone();
        self.take_in(path, true);
        self.history = History::new(&self.draft);
    }

    /// Makes a text part of the draft. `usual` stands for it while it has no file.
    pub fn include(&mut self, path: &str, usual: &str) {
        if !self.seen.contains_key(path) {
            [&mut self.saved, &mut self.draft]
                .into_iter()
                .for_each(|draft| _ = draft.texts.insert(path.to_owned(), usual.into()));
            self.take_in(path, true);
            self.history.add_text(path, &self.draft.texts[path]);
        }
    }

    pub fn authored(&self) -> Authored {
        Authored { layer: self.draft.ground.clone(), land: self.land }
    }

    /// Makes what is saved follow a file, and the draft too if it `replaces`.
    fn read(&mut self, path: &str, replaces: bool) -> Result<()> {
        let (exists, mut new) = (self.files.exists(path), self.saved.clone());
        self.seen.insert(path.to_owned(), self.files.modified(path));
        let text = || self.files.read_text(path, MAX_SCENE_BYTES).map(|text| text.replace("\r\n", "\n"));
        if path == WORLD_FILE {
            let place = self.files.place_for(path)?;
            let Authored { layer, land } = if exists { Authored::open(&place)? } else { Authored::default() };
            (self.writer, self.land, new.ground) = (Writer::new(&place, false).holding(&layer), land, layer);
            // Chunks that were edited here are laid over the file's. Older steps rest on the file as it was.
            let (mine, mut ground) = (&self.draft.ground, new.ground.clone());
            let edited = mine
                .changes_since(&self.saved.ground)
                .unwrap_or_default()
                .into_iter()
                .filter(|key| key.level == 0 && !replaces);
            edited.for_each(|key| ground.put(key, mine.get(key).as_deref().cloned()));
            self.draft.ground = ground;
            self.history = History::new(&self.draft);
        } else if path == self.scene_path {
            new.scene = if exists { Scene::parse(&text()?)? } else { Scene::default() };
            // Only what was edited here is laid over the file's, which may hold much that was never read.
            let mut scene = new.scene.clone();
            for change in self.draft.scene.changes_since(&self.saved.scene).into_iter().filter(|_| !replaces)
            {
                match change {
                    [_, Some(own)] => Piece::new(own.key.clone(), own.text.clone())
                        .into_iter()
                        .for_each(|own| scene.put(own)),
                    [before, None] => before.iter().for_each(|own| scene.remove(&own.key)),
                }
            }
            scene.mend();
            self.draft.scene = scene;
        } else if exists {
            let text: std::sync::Arc<str> = text()?.into();
            text.parse::<toml::Table>()
                .map_err(|error| Error::new(error.message()).remedy("correct it in a text editor"))?;
            new.texts.insert(path.to_owned(), text.clone());
            self.draft.texts.extend(replaces.then(|| (path.to_owned(), text)));
        }
        self.saved = new;
        self.journal.restart();
        Ok(())
    }

    fn take_in(&mut self, path: &str, replaces: bool) {
        match self.read(path, replaces).map_err(|error| error.in_file(self.files.display(path))) {
            Ok(()) => _ = self.faults.remove(path),
            Err(error) => {
                tracing::error!("{error}");
                self.faults.insert(path.to_owned(), error);
            }
        }
    }

    fn is_changed(&self, path: &str) -> bool {
        match path {
            WORLD_FILE => !self.draft.has_ground_of(&self.saved),
            _ if path == self.scene_path => !self.draft.scene.changes_since(&self.saved.scene).is_empty(),
            _ => self.draft.texts.get(path) != self.saved.texts.get(path),
        }
    }

    pub fn is_saved(&self) -> bool {
        self.draft.is_like(&self.saved)
    }

    /// Reads again the files that something else has written, unless that would lose an edit.
    pub fn look_outside(&mut self) {
        let changed = self
            .seen
            .iter()
            .filter(|(path, seen)| self.files.modified(path) != **seen && !self.conflicts.contains(path));
        for path in changed.map(|(path, _)| path.clone()).collect::<Vec<_>>() {
            // One that has gone may be in the middle of being replaced.
            if !self.files.exists(&path) {
                self.seen.insert(path, None);
            } else if self.is_changed(&path) {
                self.conflicts.push(path);
            } else {
                self.take_in(&path, true);
                self.history.settle(&format!("Reload {path}"), &self.draft);
            }
        }
    }

    /// Settles the first conflict. Taking a text from outside is a step that can be undone.
    pub fn choose(&mut self, keeps_mine: bool) {
        if !self.conflicts.is_empty() {
            let path = self.conflicts.remove(0);
            self.take_in(&path, !keeps_mine);
            self.history.settle(&format!("Reload {path}"), &self.draft);
        }
    }

    pub fn has_left_over(&self) -> bool {
        !self.left_over.is_empty()
    }

    pub fn settle_left_over(&mut self, restores: bool) {
        let records = std::mem::take(&mut self.left_over);
        if restores {
            // A recipe is part of the draft once the game has used it, which a game that fails to start has not.
            for path in records.iter().flat_map(Record::text_paths) {
                if path.ends_with(".toml") && self.files.place_for(path).is_ok() {
                    self.include(path, "");
                }
            }
            records.iter().for_each(|record| record.play(&mut self.draft));
            self.draft.scene.mend();
            self.history.settle("Restore unsaved work", &self.draft);
        }
        if self.is_saved() {
            self.journal.clear();
        }
    }

    pub fn write_journal(&mut self) -> Result<()> {
        if self.has_left_over() {
            Ok(())
        } else {
            self.journal.follow(&self.scene_path, &self.saved, &self.draft)
        }
    }

    /// For when unsaved work is given up.
    pub fn revert(&mut self) {
        self.draft = self.saved.clone();
        self.journal.clear();
    }

    pub fn save(&mut self) -> Result<()> {
        self.save_in_steps(|| Ok(()))
    }

    /// `step` is called between its writes, and ends it where it is by failing.
    pub fn save_in_steps(&mut self, step: impl FnMut() -> Result<()>) -> Result<()> {
        self.look_outside();
        if let Some(path) = self.conflicts.first() {
            return Err(Error::new("it has changed outside too, so nothing was saved")
                .in_file(self.files.display(path))
                .remedy("choose which to keep"));
        }
        let changed: Vec<String> = self.seen.keys().filter(|path| self.is_changed(path)).cloned().collect();
        if let Some(fault) = changed.iter().find_map(|path| self.faults.get(path)) {
            return Err(fault
                .clone()
                .remedy("nothing was saved, so as not to overwrite it; correct it in a text editor"));
        }
        let texts = changed.iter().filter(|path| *path != WORLD_FILE).map(|path| {
            let text =
                self.draft.texts.get(path).map_or_else(|| self.draft.scene.text(), |text| text.to_string());
            (path.clone(), self.styled(path, text))
        });
        let (texts, authored) = (texts.collect(), self.authored());
        let world = self.is_changed(WORLD_FILE).then_some((&mut self.writer, &authored));
        let saved = joint_save::save(&self.files, texts, world, step);
        changed.into_iter().for_each(|path| _ = self.seen.insert(path.clone(), self.files.modified(&path)));
        saved?;
        self.saved = self.draft.clone();
        (!self.has_left_over()).then(|| self.journal.clear());
        Ok(())
    }

    /// With the line endings and the byte order mark that its file has.
    fn styled(&self, path: &str, text: String) -> String {
        let old = self.files.read(path, MAX_SCENE_BYTES).unwrap_or_default();
        let has_returns =
            old.iter().position(|byte| *byte == b'\n').is_some_and(|end| old[..end].ends_with(b"\r"));
        let mark = if old.starts_with("\u{feff}".as_bytes()) { "\u{feff}" } else { "" };
        mark.to_owned() + &if has_returns { text.replace('\n', "\r\n") } else { text }
    }
}
