//! Saves a game's text files and its world file together, or not at all.
//!
//! The texts are first written to one file beside the game, under an id. Writing that id into the world file, which
//! is one transaction, decides the save. Whoever next opens the game finishes a save that was decided, and drops any other.

use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;

use karst_assets::Files;
use karst_core::{Error, Result};
use karst_world::store::{Lock, WorldFile, Writer, encode};
use karst_world::{Authored, Land, WORLD_FILE};
use serde::{Deserialize, Serialize};

use crate::output::{check_writable, write_file};

/// Where the editor keeps what is not part of the game.
pub const WORK_FOLDER: &str = ".karst";
const PART: &str = "editor_save";

#[derive(Serialize, Deserialize)]
struct Intent {
    /// `None` if the world file has no part in it, and it is decided already.
    id: Option<u64>,
    texts: Vec<(String, String)>,
}

fn intent_path(files: &Files) -> Result<PathBuf> {
    files.place_for(&format!("{WORK_FOLDER}/saving"))
}

/// Only one editor at a time may have a game.
pub fn lock(files: &Files) -> Result<Lock> {
    let ignore = files.place_for(&format!("{WORK_FOLDER}/.gitignore"))?;
    (!ignore.exists()).then(|| write_file(&ignore, b"*\n")).transpose()?;
    let taken = Lock::take(&files.place_for(&format!("{WORK_FOLDER}/editor"))?);
    taken.map_err(|_| {
        Error::new("another editor has this game open").in_file(files.display("")).remedy("close that one")
    })
}

/// `texts` are paths and their contents. The caller has the lock. `step` is called between the writes.
pub fn save(
    files: &Files,
    texts: Vec<(String, String)>,
    world: Option<(&mut Writer, &Authored)>,
    mut step: impl FnMut() -> Result<()>,
) -> Result<()> {
    for (path, _) in &texts {
        let place = files.place_for(path)?;
        check_writable(&place)?;
        if place.metadata().is_ok_and(|own| own.permissions().readonly()) {
            return Err(Error::new("it is read-only, so nothing was saved")
                .in_file(files.display(path))
                .remedy("allow writing to it"));
        }
    }
    let intent = Intent {
        id: world.is_some().then(|| RandomState::new().hash_one(std::time::SystemTime::now())),
        texts,
    };
    write_file(&intent_path(files)?, &encode(&intent))?;
    step()?;
    if let Some((writer, authored)) = world {
        let land = authored.land.iter().map(|land| (Land::PART.to_owned(), encode(land)));
        let written =
            writer.write(&land.chain([(PART.to_owned(), encode(&intent.id))]).collect(), &authored.layer);
        written.inspect_err(|_| _ = intent_path(files).map(std::fs::remove_file))?;
    }
    finish(files, &intent, step)
}

fn finish(files: &Files, intent: &Intent, mut step: impl FnMut() -> Result<()>) -> Result<()> {
    for (path, text) in &intent.texts {
        step()?;
        write_file(&files.place_for(path)?, text.as_bytes())?;
    }
    _ = std::fs::remove_file(intent_path(files)?);
    Ok(())
}

/// Settles a save that was cut short, unless its editor is still at work.
pub fn recover(files: &Files) -> Result<()> {
    let Some(path) = intent_path(files).ok().filter(|path| path.is_file()) else { return Ok(()) };
    let Ok(_lock) = lock(files) else { return Ok(()) };
    let intent = files
        .read(&format!("{WORK_FOLDER}/saving"), 1 << 30)
        .ok()
        .and_then(|bytes| rmp_serde::from_slice::<Intent>(&bytes).ok());
    let written = || WorldFile::open(&files.place_for(WORLD_FILE).ok()?).ok()?.part::<u64>(PART).ok();
    // A downloaded game may bring such a file too, so it can write nothing but what the editor does.
    let is_harmless = |intent: &Intent| {
        intent
            .texts
            .iter()
            .all(|(path, _)| path.ends_with(".toml") && !path.starts_with('.') && !path.contains("/."))
    };
    match intent.filter(|intent| is_harmless(intent) && (intent.id.is_none() || intent.id == written())) {
        Some(intent) => finish(files, &intent, || Ok(())),
        None => {
            _ = std::fs::remove_file(path);
            Ok(())
        }
    }
}
