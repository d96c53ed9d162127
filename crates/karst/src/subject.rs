//! Works out what a path is: a game, or a model to look at.

use std::path::Path;

use include_dir::{Dir, include_dir};
use karst_app::Subject;
use karst_assets::Files;
use karst_assets::MAIN_SCRIPT;
use karst_core::{Error, Result};

static VALLEY: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../games/valley");

pub fn valley() -> Subject {
    fn entries(folder: &'static Dir) -> Vec<(String, &'static [u8])> {
        let own =
            folder.files().map(|file| (file.path().to_string_lossy().replace('\\', "/"), file.contents()));
        own.chain(folder.dirs().flat_map(entries)).collect()
    }
    Subject { name: "valley".to_owned(), files: Files::embedded("valley", entries(&VALLEY)), model: None }
}

pub fn at(path: &Path) -> Result<Subject> {
    if path.is_dir() {
        return game(path);
    }
    if path.is_file() && path.ends_with(MAIN_SCRIPT) {
        return game(path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new(".")));
    }
    model(path)
}

pub fn model(path: &Path) -> Result<Subject> {
    let (files, model) = Files::lone_file(path)?;
    Ok(Subject { name: name_of(path), files, model: Some(model) })
}

fn game(folder: &Path) -> Result<Subject> {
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
