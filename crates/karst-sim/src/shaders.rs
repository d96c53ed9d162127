//! The surface shaders that a game has used. Each is sent to the renderer again when its file changes.

use karst_assets::{Files, Stamps};
use karst_core::frame::{Change, ShaderId};
use karst_core::{Error, Result};

const MAX_SHADERS: usize = 1_000;
const MAX_BYTES: u64 = 1 << 20;

pub struct Shaders {
    files: Files,
    /// Indexed by `ShaderId`: its path.
    known: Vec<(String, Stamps)>,
    unshown: Vec<Change>,
}

impl Shaders {
    pub(crate) fn new(files: Files) -> Self {
        Self { files, known: Vec::new(), unshown: Vec::new() }
    }

    pub(crate) fn id(&mut self, path: &str) -> Result<ShaderId> {
        if let Some(index) = self.known.iter().position(|(known, _)| known == path) {
            return Ok(ShaderId(index as u32));
        }
        if self.known.len() >= MAX_SHADERS {
            return Err(Error::new(format!("there are already {MAX_SHADERS} shaders"))
                .remedy("share them between entities"));
        }
        let (id, stamps) = (ShaderId(self.known.len() as u32), Stamps::default());
        self.unshown.push(read(&self.files.noting(&stamps), id, path)?);
        self.known.push((path.to_owned(), stamps));
        Ok(id)
    }

    /// A file that cannot be read just now, as in the middle of a save, is left as it was.
    pub fn reread_changed(&mut self) {
        for ((path, seen), id) in self.known.iter_mut().zip(0..) {
            if seen.take_changed(&self.files) {
                self.unshown.extend(read(&self.files, ShaderId(id), path).ok());
            }
        }
    }

    pub(crate) fn show(&mut self, changes: &mut Vec<Change>) {
        changes.append(&mut self.unshown);
    }
}

fn read(files: &Files, id: ShaderId, path: &str) -> Result<Change> {
    Ok(Change::SetShader { id, file: files.display(path), source: files.read_text(path, MAX_BYTES)? })
}
