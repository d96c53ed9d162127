//! Works out what a path is: a game, or a model to look at.

use std::path::Path;

use karst_app::Subject;
use karst_assets::Files;
use karst_assets::MAIN_SCRIPT;
use karst_core::{Error, Result};

use crate::arguments::Place;

pub fn valley() -> Subject {
    Subject {
        name: "valley".to_owned(),
        files: Files::embedded("valley", crate::samples::files("valley")),
        model: None,
    }
}

pub fn at(place @ Place { path, map }: &Place) -> Result<Subject> {
    let is_game = path.is_dir() || (path.is_file() && path.ends_with(MAIN_SCRIPT));
    if is_game && map.is_none() { game(path) } else { model(place) }
}

pub fn model(Place { path, map }: &Place) -> Result<Subject> {
    let (files, mut model) = Files::lone_file(path)?;
    if let Some(map) = map {
        model = format!("{model}#{map}");
        if karst_assets::file_of(&model).1.is_none() {
            return Err(Error::new("this is not a `.pk3` archive")
                .in_file(path.display())
                .remedy("leave out `--map`"));
        }
    }
    Ok(Subject { name: name_of(path), files, model: Some(model) })
}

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

fn name_of(path: &Path) -> String {
    path.file_name()
        .map_or("game".into(), |name| name.to_string_lossy())
        .replace(char::is_control, " ")
        .trim()
        .to_owned()
}
