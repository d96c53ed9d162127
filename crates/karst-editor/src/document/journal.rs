//! Unsaved work, written as it is done, so that it outlasts a kill or a power cut.
//!
//! Each record says what became of some objects, chunks and texts, so it can be played onto files that have changed since.

use std::fs::File;
use std::io::Write;
use std::path::PathBuf;

use karst_core::{Error, Result};
use karst_world::store::{Tile, TileKey};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::{Draft, Key, Piece};

const HEADING: &[u8] = b"Karst editor journal, format 1\n";

#[derive(Serialize, Deserialize)]
pub struct Record {
    /// The scene's path.
    pub scene: String,
    pieces: Vec<(Key, Option<String>)>,
    chunks: Vec<(TileKey, Option<Vec<u8>>)>,
    texts: Vec<(String, String)>,
}

impl Record {
    fn between(scene: &str, old: &Draft, new: &Draft) -> Self {
        let piece = |[before, after]: super::Change| {
            let key = after.as_ref().or(before.as_ref()).expect("a change has a side").key.clone();
            (key, after.map(|own| own.text.clone()))
        };
        let chunks = new
            .ground
            .changes_since(&old.ground)
            .unwrap_or_else(|| old.ground.keys().chain(new.ground.keys()).collect());
        let texts =
            new.texts.iter().filter(|(path, text)| old.texts.get(*path).is_some_and(|old| old != *text));
        Self {
            scene: scene.to_owned(),
            pieces: new.scene.changes_since(&old.scene).into_iter().map(piece).collect(),
            chunks: chunks
                .into_iter()
                .filter(|key| key.level == 0)
                .map(|key| (key, new.ground.get(key).map(|tile| tile.pack(key))))
                .collect(),
            texts: texts.map(|(path, text)| (path.clone(), text.to_string())).collect(),
        }
    }

    pub fn text_paths(&self) -> impl Iterator<Item = &str> {
        self.texts.iter().map(|(path, _)| path.as_str())
    }

    /// Only texts that the draft has are touched.
    pub fn play(&self, draft: &mut Draft) {
        for (key, text) in &self.pieces {
            match text {
                Some(text) => {
                    Piece::new(key.clone(), text.clone()).into_iter().for_each(|piece| draft.scene.put(piece))
                }
                None => draft.scene.remove(key),
            }
        }
        for (key, bytes) in self.chunks.iter().filter(|(key, _)| key.level == 0) {
            draft.ground.put(*key, bytes.as_ref().and_then(|bytes| Tile::unpack(*key, bytes)));
        }
        for (path, text) in &self.texts {
            draft.texts.get_mut(path).into_iter().for_each(|own| *own = text.as_str().into());
        }
    }
}

pub struct Journal {
    path: PathBuf,
    /// Open once this run has written to it, with the draft that its records lead to.
    open: Option<(File, Draft)>,
    /// Whether the file has any, from this run or an earlier one.
    has_records: bool,
}

impl Journal {
    /// Returns the whole records that an earlier run left, too.
    pub fn open(path: PathBuf) -> (Self, Vec<Record>) {
        let bytes = std::fs::read(&path).unwrap_or_default();
        let mut rest = bytes.strip_prefix(HEADING).unwrap_or_default();
        let next = || {
            let (length, sum) =
                (rest.split_off(..8)?.try_into().ok()?, rest.split_off(..8)?.try_into().ok()?);
            let record = rest.split_off(..usize::try_from(u64::from_le_bytes(length)).ok()?)?;
            postcard::from_bytes(Some(record).filter(|own| xxh3_64(own) == u64::from_le_bytes(sum))?).ok()
        };
        let records: Vec<Record> = std::iter::from_fn(next).collect();
        (Self { path, open: None, has_records: !records.is_empty() }, records)
    }

    /// Makes it lead from what is saved to the draft.
    pub fn follow(&mut self, scene: &str, saved: &Draft, draft: &Draft) -> Result<()> {
        if self.open.as_ref().is_some_and(|(_, written)| written.is_like(draft)) {
            return Ok(());
        } else if saved.is_like(draft) {
            if self.has_records {
                self.clear();
            }
            return Ok(());
        }
        self.has_records = true;
        let (file, written) = self.open.take().unzip();
        let record = postcard::to_allocvec(&Record::between(scene, written.as_ref().unwrap_or(saved), draft))
            .expect("it is plain data");
        let bytes =
            [&(record.len() as u64).to_le_bytes()[..], &xxh3_64(&record).to_le_bytes(), &record].concat();
        let failed = |error: std::io::Error| {
            Error::new(format!("unsaved work cannot be journalled: {error}"))
                .in_file(self.path.display())
                .remedy("make room, and save soon")
        };
        let file = match file {
            Some(mut file) => file.write_all(&bytes).and_then(|()| file.sync_data()).map(|()| file),
            // The old one may be all that is left of earlier work, until this has taken its place.
            None => karst_game::output::write_file(&self.path, &[HEADING, &bytes].concat())
                .map(|()| File::options().append(true).open(&self.path))?,
        };
        self.open = Some((file.map_err(failed)?, draft.clone()));
        Ok(())
    }

    /// After what is saved has changed under it.
    pub fn restart(&mut self) {
        self.open = None;
    }

    pub fn clear(&mut self) {
        (self.open, self.has_records) = (None, false);
        _ = std::fs::remove_file(&self.path);
    }
}
