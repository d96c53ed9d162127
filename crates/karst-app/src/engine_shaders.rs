//! Follows a folder of the renderer's own WGSL, for those who are working on it.

use std::path::PathBuf;
use std::time::SystemTime;

use karst_core::frame::Change;
use karst_core::{Error, Result};
use karst_game::Settings;
use karst_render::SHADER_FILES;

const MAX_BYTES: u64 = 1 << 20;

pub struct EngineShaders {
    folder: PathBuf,
    /// When each file was last written; `None` for one that the folder lacks.
    seen: Vec<Option<SystemTime>>,
}

impl EngineShaders {
    pub fn new(settings: &Settings) -> Result<Option<Self>> {
        let Some(folder) = settings.engine_shaders.clone() else { return Ok(None) };
        if SHADER_FILES.iter().all(|(path, _)| !folder.join(path).is_file()) {
            let error = Error::new("it holds none of the renderer's shaders").in_file(folder.display());
            return Err(error.remedy("name `crates/karst-render/src` in Karst's source, or a copy of it"));
        }
        Ok(Some(Self { folder, seen: Vec::new() }))
    }

    /// `None` if no file has changed.
    pub fn reread(&mut self) -> Option<Change> {
        let paths = || SHADER_FILES.iter().map(|(path, _)| (*path, self.folder.join(path)));
        let times: Vec<_> = paths().map(|(_, file)| file.metadata().ok()?.modified().ok()).collect();
        let files = paths().filter_map(|(path, file)| {
            Some((path.to_owned(), karst_assets::read_text_file(&file, MAX_BYTES).ok()?))
        });
        let change = (times != self.seen)
            .then(|| Change::SetEngineShaders(self.folder.display().to_string(), files.collect()));
        self.seen = times;
        change
    }
}
