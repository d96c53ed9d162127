//! A game in a folder.

use std::path::Path;

use karst_app::Subject;
use karst_assets::Files;
use karst_assets::MAIN_SCRIPT;
use karst_core::{Error, Result};

/// Its folder, or its main script.
pub fn game(path: &Path) -> Result<Subject> {
    let above = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let folder = if path.is_file() && path.ends_with(MAIN_SCRIPT) { above } else { path };
    let files = Files::game(folder)?;
    if !files.exists(MAIN_SCRIPT) {
        let error = Error::new(format!("this folder has no `{MAIN_SCRIPT}`, so it is not a game"))
            .in_file(folder.display());
        return Err(error.remedy("write that script, or name the folder that has it"));
    }
    Ok(Subject { name: name_of(files.folder().unwrap_or(folder)), files, model: None })
}

pub fn name_of(path: &Path) -> String {
    path.file_name()
        .map_or("game".into(), |name| name.to_string_lossy())
        .replace(char::is_control, " ")
        .trim()
        .to_owned()
}
